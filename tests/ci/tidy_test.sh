#!/usr/bin/env bash
# shellcheck source=tests/support/script_test.sh
source "$SOURCE/tests/support/script_test.sh"

needs clang-tidy-22
export XDG_CACHE_HOME=$scratch/cache

# Usage: configure FLAG
configure() {
  echo "[{\"directory\": \"$PWD\", \"file\": \"$PWD/a.cpp\", \"command\": \"c++ $1 -c $PWD/a.cpp\"}]" >compile_commands.json
}

enter_checkout() {
  mkdir -p "$scratch/$1/part" && cd "$scratch/$1"
  echo "{Checks: '-*,modernize-use-nullptr', WarningsAsErrors: '*', HeaderFilterRegex: '.*'}" >.clang-tidy
  printf '#include "part/a.hpp"\n#ifdef OLD\nint* old = 0;\n#endif\ntypedef int Number;\n' >a.cpp
  echo 'int* excused = 0;  // NOLINT' >part/a.hpp
  configure -DNEW
}

tidy() { "$SOURCE/.ci/tidy" . a.cpp || echo "exit $?"; }

APassIsRememberedInAnotherCheckout() {
  enter_checkout first
  expect '1 clean' "$(tidy)"
  enter_checkout second
  expect '1 unchanged' "$(tidy)"
}

AChangeToAHeadersCommentTheFlagsOrTheChecksIsLintedAgain() {
  enter_checkout first
  expect '1 clean' "$(tidy)"
  local change
  for change in 'sed -i s/NOLINT// part/a.hpp' 'configure -DOLD' 'sed -i s/nullptr/using/ .clang-tidy'; do
    enter_checkout first
    $change
    expect 'exit 1' "$(tidy)"
    expect 'modernize-use' "$(tidy)"
  done
  enter_checkout first
  echo 'InheritParentConfig: true' >part/.clang-tidy
  expect '1 clean' "$(tidy)"
}

"$1"
