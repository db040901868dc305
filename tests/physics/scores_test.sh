#!/bin/bash
# Reconstructs seeded events with the default settings, and holds the scores to bounds.json.
# Usage: scores_test.sh PROGRAM
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

"$1" simulate --events 40 --pileup 50 --seed 1 "$work/events.rec" --truth "$work"
"$1" process "$work/events.rec" --csv "$work"
"$here/../../scripts/validate" "$work" "$work" --bounds "$here/bounds.json"
