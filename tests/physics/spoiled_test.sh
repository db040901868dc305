#!/bin/bash
# Holds the scores and decisions on the Pythia sample to bounds, with conditions that are wrong and with masked layers.
# Exits with 77 if the sample is not there. Usage: spoiled_test.sh PROGRAM
set -euo pipefail
program=$1
root=$(dirname "$0")/../..
shared=${HAIRTRIGGER_SHARED:-$root/../shared}
data=$shared/data/pixel
[[ -d $data/pu50 ]] || { echo "no data in $data" && exit 77; }
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# decide CONDITIONS [OPTION...]
decide() { "$program" process "$data/pu50/raw.bin" --config "$root/config/menu.yaml" --csv "$work" --pixel-conditions "$@"; }
spoil() { /usr/bin/python3 "$shared/tools/spoil.py" "$1" "$data/conditions" "${@:2}"; }
spoiled() { spoil "$1" "$work/conditions" "${@:2}" && decide "$work/conditions"; }
scores() { "$root/scripts/validate" "$data/pu50" "$work" --bounds <(echo "{$1}"); }
count() { awk -F, -v path="$1" '$0 ~ "," path "," && $NF == 1 { n++ } END { print n + 0 }' "$work/decisions.csv"; }

declare -A clean
decide "$data/conditions"
for path in TrackHT DisplacedTracks IsolatedTrack HighMultiplicity; do clean[$path]=$(count $path); done
((clean[TrackHT] > 20))

# Each path's count is within 10 %, or one event, of the clean one.
decides_as_clean() {
  local path change
  for path; do
    change=$(($(count "$path") - clean[$path]))
    echo "$path: ${clean[$path]} when clean, and $change more"
    ((change * change <= 1 || 100 * change * change <= clean[$path] * clean[$path]))
  done
}

spoiled beam --x=-120 --y=160
scores '"vertex_fake_rate": {"max": 0.06}, "vertex_efficiency": {"min": 0.9}'
decides_as_clean "${!clean[@]}"

spoiled beam --x=600 --y=-800
scores '"efficiency": {"min": 0.96}, "vertex_fake_rate": {"max": 0.08}'

spoiled misalign --sigma 50 --seed 7
scores '"efficiency": {"min": 0.97}, "fake_rate": {"max": 0.04}, "vertex_fake_rate": {"max": 0.07}'

spoiled misalign --sigma 100 --seed 7
scores '"efficiency": {"min": 0.93}, "vertex_fake_rate": {"max": 0.11}'

for axis in x y z; do
  spoiled shift --half=+x --$axis=200
  decides_as_clean TrackHT
done

spoil hole "$work/hole.yaml" --layers 2 3 --phi 1 --width 0.6
decide "$data/conditions" --config "$work/hole.yaml"
scores '"fake_rate": {"max": 0.06}'
decides_as_clean TrackHT
