#!/bin/bash
# Holds the scores on the Pythia sample at pile-up 50 to bounds: the defaults', with either fit, and the Patatrack
# preset's efficiency. Exits with 77 if the sample is not there. Usage: sample_test.sh PROGRAM
set -euo pipefail
here=$(dirname "$0")
data=${HAIRTRIGGER_SHARED:-$here/../../../shared}/data/pixel
[[ -d $data/pu50 ]] || { echo "no data in $data" && exit 77; }
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# check BOUNDS OPTION...
check() {
  "$program" process "$data/pu50/raw.bin" --pixel-conditions "$data/conditions" --csv "$work" "${@:2}"
  "$here/../../scripts/validate" "$data/pu50" "$work" --bounds "$1"
}
program=$1
check "$here/bounds.json"
check "$here/bounds.json" --set tracks.fit=riemann
check <(echo '{"efficiency": {"min": 0.948}}') --config "$here/../../config/patatrack.yaml"
