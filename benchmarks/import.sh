#!/usr/bin/env bash
# Times importing and simulating a PyTorch trace beside Python's json.load of it, and again at ten times its size.
# Usage: import.sh TRACE.json.gz. The command must be built; hyperfine, GNU time and python3 must be installed.
set -euo pipefail

if (($# != 1)); then
  echo "usage: $0 TRACE.json.gz" >&2
  exit 2
fi
dagwright=${DAGWRIGHT:-$(readlink -f "$(dirname "$0")/..")/build/bin/dagwright}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Usage: lengthen TRACE COPIES OUTPUT. The copies follow one another, each with its own correlation numbers,
# and with its own kernel names so that they do not fold into one loop.
lengthen() {
  python3 - "$@" <<'END'
import gzip, json, sys
trace = json.load(gzip.open(sys.argv[1]))
events = trace["traceEvents"]
timed = [event for event in events if event["ph"] == "X"]
period = max(event["ts"] + event["dur"] for event in timed) - min(event["ts"] for event in timed)
numbers = 1 + max(event.get("args", {}).get("correlation", 0) for event in timed)

def moved(event, copy):
    event = dict(event, ts=event.get("ts", 0) + copy * period)
    if event.get("cat") == "kernel":
        event["name"] += f" {copy}"
    if "args" in event:
        event["args"] = {key: value + copy * numbers if "corr" in key else value for key, value in event["args"].items()}
    return event

trace["traceEvents"] = [moved(event, copy) for copy in range(int(sys.argv[2])) for event in events]
with gzip.open(sys.argv[3], "wt", compresslevel=6) as output:
    output.write(json.dumps(trace))
END
}

# Usage: row NAME COMMAND...
row() {
  hyperfine --shell=none --warmup 1 --runs 5 --export-csv "$scratch/times.csv" "$(printf '%q ' "${@:2}")" >/dev/null 2>&1
  /usr/bin/time -f %M -o "$scratch/peak" "${@:2}" >/dev/null
  awk -F, -v name="$1" -v peak="$(<"$scratch/peak")" \
    'NR == 2 { printf "%-22s %8.0f ms %7.0f MB\n", name, 1000 * $(NF - 4), peak * 1024 / 1e6 }' "$scratch/times.csv"
}

# Usage: rows LABEL TRACE
rows() {
  row "$1: json.load" python3 -c 'import gzip, json, os, sys; trace = json.load(gzip.open(sys.argv[1])); os._exit(0)' "$2"
  row "$1: import" "$dagwright" import "$2" -o "$scratch/scenario.yaml" --model-out "$scratch/model.yaml"
  row "$1: run" "$dagwright" run "$scratch/scenario.yaml" --policy direct --model "$scratch/model.yaml"
}

rows "as it is" "$1"
lengthen "$1" 10 "$scratch/long.json.gz"
rows "ten times" "$scratch/long.json.gz"
