# shellcheck shell=bash
# Sourced by tests that are shell scripts. Each function whose name starts with a capital is a test, which
# dagwright_script_test() runs as: SCRIPT NAME, with SOURCE and BUILD naming the two folders.

set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace
cd "$scratch"

fail() {
  echo "$*" >&2
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

needs() {
  local tool
  for tool in "$@"; do command -v "$tool" >/dev/null || skip "$tool is not installed"; done
}

# Usage: expect PATTERN TEXT, or refute PATTERN TEXT, with an extended regular expression.
expect() { grep -qE -- "$1" <<<"$2" || fail "expected '$1' in: $2"; }
refute() { ! grep -E -- "$1" <<<"$2" || fail "did not expect '$1'"; }
