#!/usr/bin/env bash
# Times one SYCL source on the CPU, under dagwright and under DPC++, and the two headers. Each round runs both,
# and a row gives the median of the rounds' ratios.
# Usage: sycl.sh [WORD...], for the rows whose names contain a word. It needs `icpx` and its OpenCL CPU device.
set -euo pipefail
shopt -s inherit_errexit

root=$(readlink -f "$(dirname "$0")/..")
words=("$@")
if ! icpx=$(command -v icpx); then
  echo "There is no icpx, so the rows beside DPC++ are skipped." >&2
  exit 0
fi
prefix=$(dirname "$(readlink -f "$icpx")")/..
# Both use the same C++ library.
dpcpp=("$icpx" -fsycl "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Usage: row NAME UNIT TARGET ROUNDS MEASURE ARGS..., where `MEASURE ours|theirs ARGS` prints a time.
row() {
  local word wanted=$((${#words[@]} == 0)) round ours theirs
  for word in "${words[@]}"; do [[ $1 != *"$word"* ]] || wanted=1; done
  if ((!wanted)); then return; fi
  for ((round = 0; round < $4; ++round)); do
    ours=$("$5" ours "${@:6}")
    theirs=$("$5" theirs "${@:6}")
    awk -v ours="$ours" -v theirs="$theirs" 'BEGIN { print theirs / ours, ours, theirs }'
  done | sort -g | awk -v name="$1" -v unit="$2" -v target="$3" -v middle=$((($4 + 1) / 2)) 'NR == middle {
    printf "%-28s %8.0f %s  DPC++ %8.0f %s  %7.1fx  target %sx%s\n", name, $2, unit, $3, unit, $1, target,
      ($1 < target ? " missed" : "") }'
}

task_ns() {
  if [[ $1 == ours ]]; then
    DAGWRIGHT_DEVICE=host "$root/build/bin/sycl_benchmark" "${@:2}"
  else
    [[ -x $scratch/theirs ]] ||
      "${dpcpp[@]}" -std=c++20 -O2 "$root"/benchmarks/sycl/*.cpp "-Wl,-rpath,$prefix/lib" -o "$scratch/theirs" >&2
    ONEAPI_DEVICE_SELECTOR=opencl:cpu "$scratch/theirs" "${@:2}"
  fi
}

# Usage: header_ms ours|theirs g++|icpx, the compiler of theirs. icpx makes a pass for the device as well.
header_ms() {
  local line=(g++ -I "$root/api/sycl/include") began
  if [[ $1 == theirs && $2 == icpx ]]; then
    line=("${dpcpp[@]}")
  elif [[ $1 == theirs ]]; then
    line=(g++ -DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING -I "$prefix/include" -I "$prefix/include/sycl")
  fi
  echo "#include <sycl/sycl.hpp>" >"$scratch/header.cpp"
  began=$(date +%s%N)
  "${line[@]}" -std=c++20 -O2 -w -c "$scratch/header.cpp" -o "$scratch/header.o"
  echo $((($(date +%s%N) - began) / 1000000))
}

row "sycl: chain" ns 4 7 task_ns chain 10000
row "sycl: independent" ns 4 7 task_ns independent 10000
row "sycl: in-order USM" ns 4 7 task_ns in-order 10000
row "sycl: 4,000 host tasks" ns 100 7 task_ns backlog 4000
row "sycl: header, beside icpx" ms 4 7 header_ms icpx
row "sycl: header, both by g++" ms 4 7 header_ms g++
