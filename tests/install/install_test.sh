#!/usr/bin/env bash
# shellcheck source=tests/support/script_test.sh
source "$SOURCE/tests/support/script_test.sh"

unset LD_LIBRARY_PATH
export CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1
prefix=$scratch/moved
data=$prefix/share/dagwright
launcher=$(command -v ccache || echo env)

# Every test uses a tree that was moved after it was installed.
install_tree() {
  cmake --install "$BUILD" --prefix "$scratch/first" >/dev/null
  mv "$scratch/first" "$prefix"
  PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name dagwright.pc)")
  export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH
}

# Usage: compile SOURCE OUTPUT [FLAG...]. In two steps, for ccache.
compile() {
  local compiling linking
  read -ra compiling < <(pkg-config --cflags dagwright)
  read -ra linking < <(pkg-config --libs dagwright)
  "$launcher" "$CXX" -std=c++20 "${@:3}" "${compiling[@]}" -c "$1" -o "$2.o"
  "$CXX" "${@:3}" "$2.o" "${linking[@]}" -o "$2"
}

# OpenCL's is the adapter that runs without a GPU.
needs_opencl() {
  "$BUILD/bin/dagwright" run chain --set n=1 --on opencl >/dev/null || skip "there is no OpenCL device"
}

# Usage: try_consumer CMAKE_OPTION...
try_consumer() {
  cp -r "$SOURCE/tests/install/consumer" .
  cp "$SOURCE"/examples/{scale,sycl/jacobi}.cpp consumer
  cmake -S consumer -B build -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_CXX_SCAN_FOR_MODULES=OFF "$@"
  cmake --build build --parallel "$(nproc)"
  expect '"outcome": ?"completed"' "$(<build/scenario.json)"
  expect '^100% tests passed out of 2$' "$(ctest --test-dir build --output-on-failure)"
  local own_commands
  own_commands=$(grep -E '"command".*consumer/(scale|jacobi).cpp' build/compile_commands.json)
  refute ' -[WwfmOI]' "$own_commands"
  refute ' -Werror' "$(<build/compile_commands.json)"
  cmake --install build --prefix "$scratch/theirs"
  [[ ! -e theirs ]] || fail "dagwright added to what the other project installs"
  needs_opencl
  build/scale opencl
}

HoldsWhatShipsAndNoPathOfTheBuild() {
  install_tree
  dagwright run "$data/scenarios/workloads/chain.yaml" --policy "$data/policies/direct.yaml" \
    --model "$data/models/h100-hip.yaml"
  dagwright import "$data/examples/profile/small-cnn.json.gz" -o cnn.yaml
  diff -r "$SOURCE/schemas" "$data/schemas"
  ! grep -rlF -e "$SOURCE/" -e "$BUILD" -e "$scratch/first" "$prefix" || fail "those name where they were made"
  # An empty entry would mean the current folder.
  refute 'runpath: (\[:|.*::|.*:\])|/stubs' "$(readelf -d "$prefix/bin/dagwright" "$prefix"/lib*/dagwright/*.so)"
}

EveryHeaderIsCxxTwentyAndIncludesOnlyWhatIsInstalled() {
  install_tree
  (cd "$prefix/include" && find . -name '*.hpp' | sort | sed 's|^\./\(.*\)|#include <\1>|') >all.cpp
  "$CXX" -std=c++20 -I "$prefix/include" -fsyntax-only all.cpp
}

TheCommandFindsItsAdaptersAndLdLibraryPathComesFirst() {
  needs_opencl
  install_tree
  ln -s "$prefix/bin/dagwright" link
  ./link run chain --set n=10 --on opencl

  mkdir carried
  echo 'extern "C" { const char* dagwright_adapter_release = "0.0.1"; void dagwright_adapter() {} }' |
    "$CXX" -shared -fPIC -x c++ - -o carried/libdagwright-opencl.so
  expect 'carried/libdagwright-opencl.so is of release 0.0.1' \
    "$(LD_LIBRARY_PATH=$scratch/carried dagwright run chain --on opencl 2>&1 || true)"

  expect 'libdagwright-threads.so' "$(./link record -o none.yaml -- cat /proc/self/maps 2>&1 || true)"

  rm -r "$prefix"/lib*/dagwright
  expect 'adapter itself was not found' "$(dagwright run chain --on opencl 2>&1 || true)"
}

AnotherProjectUsesItThroughFindPackage() {
  install_tree
  try_consumer -DCMAKE_PREFIX_PATH="$prefix"
}

AnotherProjectUsesItThroughFetchContent() {
  needs git
  # Of the files as they are now, committed or not.
  local git=(git --git-dir "$scratch/origin" --work-tree "$SOURCE" -c user.name=test -c user.email=)
  git init --quiet --bare --initial-branch main origin
  "${git[@]}" -C "$SOURCE" add --all
  "${git[@]}" commit --quiet --no-gpg-sign --message snapshot
  try_consumer -DDAGWRIGHT_URL="file://$scratch/origin"
}

PlainCompilerLinesBuildASyclProgramAndAPlugin() {
  install_tree
  compile "$data/examples/sycl/jacobi.cpp" jacobi
  ./jacobi
  compile "$data/examples/plugin/serial.cpp" serial.so -shared -fPIC
  dagwright compare cholesky --plugin serial.so --vary policy.placement=packed,affinity
}

TheManualsFirstSyclProgramIsBuiltRecordedAndProved() {
  install_tree
  # Usage: block LANGUAGE
  block() { sed -n '/^## A first program/,/^## /p' "$data/docs/sycl.md" | sed -n "/^...$1\$/,/^...\$/{/^\`/!p}"; }
  block cpp >mine.cpp
  local said
  said=$(block sh | bash -e)
  expect '^144$' "$said"
  expect 'mine.yaml: proved' "$said"
}

AProgramFindsItsAdaptersEvenUnderASanitizer() {
  needs_opencl
  install_tree
  compile "$data/examples/scale.cpp" scale -fsanitize=address
  ASAN_OPTIONS=detect_leaks=0 ./scale opencl
}

TheDebianPackageRunsAndNeedsNoGpuStack() {
  needs dpkg-shlibdeps
  cpack --config "$BUILD/CPackConfig.cmake" -B "$scratch"
  local depends
  depends=$(dpkg-deb --field dagwright_*.deb Depends Recommends)
  expect 'libsimdjson[0-9]+ .*libsimdjson-dev' "$depends"
  refute 'cuda|nvidia|hip|opencl' "$depends"
  refute '^.{5}w|^.{8}w' "$(dpkg-deb --contents dagwright_*.deb)"
  dpkg-deb --extract dagwright_*.deb root
  root/usr/bin/dagwright run md-step --set steps=10
}

TheManPageHasEveryCommandOptionAndExample() {
  needs groff
  install_tree
  local page command word
  page=$(groff -man -ww -Tascii -P-cbou -rLL=200n "$prefix/share/man/man1/dagwright.1" 2>&1)
  refute 'troff|warning' "$page"
  for command in $(dagwright --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]\+\).*/\1/p'); do
    for word in $(dagwright "$command" --help | grep -oE '^  (-.,)?--[a-z-]+' | tr , ' '); do
      expect "$word\\b" "$(sed -n "/^   $command\$/,/Example/p" <<<"$page")"
    done
    grep -qF -- "$(dagwright "$command" --help | sed -n 's/^Example: //p')" <<<"$page" || fail "$command has no example"
  done
  expect '^ +dagwright import \[OPTION\.\.\.\] -o SCENARIO TRACE$' "$page"
}

BashCompletesCommandsOptionsNamesAndFiles() {
  install_tree
  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/dagwright"
  offers() {
    COMP_WORDS=(dagwright "$@")
    COMP_CWORD=$#
    _dagwright dagwright "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
  }
  touch md-mine.yaml
  expect '^check compare calibrate$' "$(offers c)"
  expect '^--replay --report$' "$(offers run --rep)"
  expect '^md-step md-mine.yaml$' "$(offers run --json md)"
  expect '^dpcpp-early-exit$' "$(offers hunt --policy dpcpp-e)"
  expect '^host$' "$(offers run --on ho)"
  expect '^policies$' "$(offers list p)"
  expect '^md-mine.yaml$' "$(offers import -o md)"
  expect '^$' "$(offers run --seed '')"
}

ZshCompletesCommandsOptionsAndNames() {
  needs zsh
  install_tree
  # Typed at a terminal, with a tab after each word that is cut short. Control-P prints the line.
  expect 'LINE dagwright run md-step --policy dpcpp-early-exit --cold' "$(timeout 60 zsh -f -s "$prefix" <<'END'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1/share/zsh/site-functions \$fpath); autoload compinit; compinit -u -D; bindkey -e"
zpty -w shell 'show() { print -r "LI"NE $BUFFER "DO"NE }; zle -N show; bindkey ^P show; print REA""DY'
zpty -r shell seen '*READY*'
zpty -w -n shell $'dagwright ru\tmd-s\t--pol\tdpcpp-e\t--col\t\C-P'
zpty -r shell seen '*DONE*'
print -r $seen
END
  )"
}

"$1"
