#!/usr/bin/env bash
# Usage: run.sh [SECONDS [TARGET...]]. Fuzzes each target in turn, for ten minutes by default, with libFuzzer under
# the address and undefined-behaviour sanitizers. It needs clang-22 and libclang-rt-22-dev.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
root=$(readlink -f "$here/../..")
build=$root/build/fuzz
seconds=${1:-600}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then mapfile -t targets < <(ls "$here/seeds"); fi
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 [SECONDS [TARGET...]]" >&2
  exit 2
fi

flags='-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all'
cmake -S "$root" --preset default -B "$build" -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS="$flags" \
  -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g1 -D_GLIBCXX_ASSERTIONS' \
  -DDAGWRIGHT_FUZZ_ENGINE=-fsanitize=fuzzer >/dev/null
cmake --build "$build" --target "${targets[@]/#/fuzz_}" >&2

status=0
for target in "${targets[@]}"; do
  work=$build/runs/$target
  mkdir -p "$work/corpus"
  options=(-max_total_time="$seconds" -timeout=60 -rss_limit_mb=4096 -print_final_stats=1 -artifact_prefix="$work/")
  if [[ -f $here/$target.dict ]]; then options+=(-dict="$here/$target.dict"); fi
  # A schedule that is given up drops its stacks, and what they own, by design.
  finds_leaks=$([[ $target == replay_token ]] && echo 0 || echo 1)
  result='no finding'
  ASAN_OPTIONS=detect_leaks=$finds_leaks UBSAN_OPTIONS=print_stacktrace=1 \
    "$build/bin/fuzz_$target" "${options[@]}" "$work/corpus" "$here/seeds/$target" >"$work/log" 2>&1 ||
    { result="a finding; see $work/log"; status=1; }
  echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log") executions, $result"
done
exit "$status"
