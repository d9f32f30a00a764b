#!/usr/bin/env bash
# Measures what has a fixed target and no peer: start-up, memory, and the times to compile a header and to build.
# Usage: footprint.sh [WORD...], for the rows whose names contain a word. The command must be built.
set -euo pipefail

root=$(readlink -f "$(dirname "$0")/..")
dagwright=$root/build/bin/dagwright
words=("$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Usage: row NAME TARGET UNIT COMMAND..., where the command prints the figure.
row() {
  local word wanted=$((${#words[@]} == 0)) figure
  for word in "${words[@]}"; do [[ $1 != *"$word"* ]] || wanted=1; done
  if ((!wanted)); then return; fi
  figure=$("${@:4}")
  awk -v name="$1" -v target="$2" -v unit="$3" -v figure="$figure" \
    'BEGIN { printf "%-38s %9.1f %-3s target %s %s%s\n", name, figure, unit, target, unit, (figure > target ? " missed" : "") }'
}

# Usage: median_ms RUNS COMMAND...
median_ms() {
  hyperfine --shell=none --warmup 1 --runs "$1" --export-csv "$scratch/times.csv" "$(printf '%q ' "${@:2}")" >/dev/null 2>&1
  awk -F, 'NR == 2 { print 1000 * $(NF - 4) }' "$scratch/times.csv"
}

peak_mb() {
  /usr/bin/time -f %M -o "$scratch/peak" "$@" >/dev/null
  awk '{ print $1 * 1024 / 1e6 }' "$scratch/peak"
}

header_ms() {
  local includes=() folder
  for folder in api formats models reference-runtime; do includes+=(-I "$root/$folder/include"); done
  echo "#include <$1>" >"$scratch/header.cpp"
  median_ms 7 g++ -std=c++20 -O2 "${includes[@]}" -c "$scratch/header.cpp" -o "$scratch/header.o"
}

# The cache starts empty, and is warm for a second call.
build_s() {
  rm -rf "$scratch/build"
  local began=$SECONDS
  cmake -S "$root" --preset default -B "$scratch/build" >/dev/null
  CCACHE_DIR=$scratch/ccache cmake --build "$scratch/build" >/dev/null
  echo $((SECONDS - began))
}

warm_build_s() {
  [[ -d $scratch/ccache ]] || build_s >/dev/null
  build_s
}

row "start-up: run blocked-chain" 15 ms median_ms 100 "$dagwright" run blocked-chain
row "memory: simulating chain" 50 MB peak_mb "$dagwright" run chain --set n=1000000
row "memory: simulating stencil" 50 MB peak_mb "$dagwright" run stencil --set steps=250000
row "header: dagwright/runtime.hpp" 500 ms header_ms dagwright/runtime.hpp
row "header: dagwright/dagwright.hpp" 500 ms header_ms dagwright/dagwright.hpp
row "build: clean, with tests" 600 s build_s
row "build: warm ccache" 60 s warm_build_s
