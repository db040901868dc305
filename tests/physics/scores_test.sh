#!/bin/bash
# Reconstructs seeded events with the default settings, and holds the scores to bounds: those of a perfect detector, of
# an imperfect one, and the stiff tracks of pile-up alone.
# Usage: scores_test.sh PROGRAM
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# check BOUNDS OPTION...
check() {
  rm -f "$work/events.rec"
  "$program" simulate --pileup 50 --seed 1 --detectors pixel "$work/events.rec" --truth "$work" "${@:2}"
  "$program" process "$work/events.rec" --csv "$work"
  "$here/../../scripts/validate" "$work" "$work" --bounds "$1"
}
program=$1
check "$here/bounds.json" --events 40
check "$here/imperfect_bounds.json" --events 40 --config "$here/../../config/imperfect.yaml"
check <(echo '{"fake_rate_stiff": {"max": 0.1}}') --signal none --events 200
