# A running detector for `simulate`: faults of the usual size, of which the conditions know nothing. Reconstruction reads
# none of these keys. docs/simulation.md explains them, and docs/physics.md has the scores.
# Try it: hairtrigger simulate --config config/imperfect.yaml --truth truth events.rec
simulation:
  beam_offset: {x: 0.014, y: -0.011}
  beam_slope: {x: 0.0001, y: 0.00005}
  beam_width: 0.002
  misalignment:
    module_shift: 0.002
    module_rotation: 0.0003
    structure_shift: 0.005
    structure_rotation: 0.00005
  chips: {dead: 0.02, noisy: 0.001}
  links: {stuck: 0.002, time_outs: 0.02, other_errors: 0.01}
  feds: {missing: 0.004, stale: 0.004, corrupt: 0.002}
  ecal: {dead: 0.002, noisy: 0.0005, stuck: 0.0001, clock_shift: -1, spikes: 0.15}
