#!/bin/bash
# Runs `simulate` as a user would. Usage: command_test.sh PROGRAM
set -euxo pipefail
program=$1
root=$(realpath "$(dirname "$0")/../..")
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

simulate() { "$program" simulate --events 5 --pileup 3 "$@"; }
refuses() {
  local status=0
  "$program" simulate "$@" || status=$?
  ((status == 2))
}

# The number of threads changes nothing.
simulate one.rec --threads 1 --truth one
simulate three.rec --threads 3 --truth three
cmp one.rec three.rec
diff -r one three

# Digis and raw data hold the same pixels, and the decoder finds no fault in the raw data.
simulate digis.rec --digis
"$program" dump digis.rec | grep 'event 4: .* digis'
"$program" process one.rec --csv from-raw
"$program" process digis.rec --csv from-digis
diff -r from-raw from-digis
[[ $(grep -cw ok from-raw/events.csv) == 5 ]]

# A recording and its truth are replaced only on request.
refuses one.rec --seed 2 --truth one
diff -r one three
simulate one.rec --dead-fraction 1 --force
"$program" dump one.rec | grep 'event 0: 108 fragments, 432 words'

# Sections have the size that is asked for.
simulate sections.rec --events-per-section 2 --signal none --detectors pixel
[[ $("$program" dump sections.rec | grep -o 'section [0-9]*' | tr -dc 0-9) == 11223 ]]

# Settings give the defaults, and a mask hides nothing from the recording.
"$program" simulate --events 5 set.rec --set simulation.pileup=3 --set 'masks.modules=[3, 4]'
cmp set.rec three.rec

# The imperfect detector is as repeatable, and one command scores it beside the perfect one.
simulate spoiled.rec --config "$root/config/imperfect.yaml" --threads 1
simulate again.rec --config "$root/config/imperfect.yaml" --threads 3
cmp spoiled.rec again.rec
validate() { "$root/scripts/validate" --simulate 2 --program "$program" --set simulation.pileup=5 "$@"; }
validate --bounds <(echo '{"perfect": {"efficiency": {"min": 0.9}}, "imperfect": {"events": {"min": 2}}}') >scores
[[ $(grep hits_per_event scores | sort -u | wc -l) == 2 ]]
validate --bounds <(echo '{"imperfect": {"events": {"min": 3}}}') 2>log && exit 1
grep 'imperfect: events is 2' log

# Run 3's gains give electrons, and the simulator follows them.
simulate run3.rec --config "$root/config/run3.yaml"
"$program" process run3.rec --config "$root/config/run3.yaml" --csv run3

refuses new.rec --set simulation.chips.dead=2
refuses new.rec --pileup -1
refuses new.rec --dead-fraction 1.5
refuses new.rec --pileup 1e9
[[ ! -e new.rec ]]
