# The cuts of CMS's Patatrack pixel tracking (cms-patatrack/pixeltrack-standalone), with its 19 layer pairs.
# For its quadruplet mode add: --set tracks.min_hits=4 --set tracks.doublets.pair_count=13
# For its Riemann fit add: --set tracks.fit=riemann
tracks:
  layer_pairs:
    - {inner: 0, outer: 1, max_delta_phi: 0.05, min_inner_z: -20, max_inner_z: 20, max_delta_r: 20}
    - {inner: 0, outer: 4, max_delta_phi: 0.07, min_inner_z: 0, max_inner_z: 30, max_delta_r: 9}
    - {inner: 0, outer: 7, max_delta_phi: 0.07, min_inner_z: -30, max_inner_z: 0, max_delta_r: 9}
    - {inner: 1, outer: 2, max_delta_phi: 0.05, min_inner_z: -22, max_inner_z: 22, max_delta_r: 20}
    - {inner: 1, outer: 4, max_delta_phi: 0.06, min_inner_z: 10, max_inner_z: 30, max_delta_r: 7}
    - {inner: 1, outer: 7, max_delta_phi: 0.06, min_inner_z: -30, max_inner_z: -10, max_delta_r: 7}
    - {inner: 4, outer: 5, max_delta_phi: 0.05, min_inner_z: -70, max_inner_z: 70, max_delta_r: 5}
    - {inner: 7, outer: 8, max_delta_phi: 0.05, min_inner_z: -70, max_inner_z: 70, max_delta_r: 5}
    - {inner: 2, outer: 3, max_delta_phi: 0.06, min_inner_z: -22, max_inner_z: 22, max_delta_r: 20, starts_track: false}
    - {inner: 2, outer: 4, max_delta_phi: 0.06, min_inner_z: 15, max_inner_z: 30, max_delta_r: 6, starts_track: false}
    - {inner: 2, outer: 7, max_delta_phi: 0.06, min_inner_z: -30, max_inner_z: -15, max_delta_r: 6, starts_track: false}
    - {inner: 5, outer: 6, max_delta_phi: 0.05, min_inner_z: -70, max_inner_z: 70, max_delta_r: 5, starts_track: false}
    - {inner: 8, outer: 9, max_delta_phi: 0.05, min_inner_z: -70, max_inner_z: 70, max_delta_r: 5, starts_track: false}
    - {inner: 0, outer: 2, max_delta_phi: 0.05, min_inner_z: -20, max_inner_z: 20, max_delta_r: 20}
    - {inner: 1, outer: 3, max_delta_phi: 0.05, min_inner_z: -22, max_inner_z: 22, max_delta_r: 20}
    - {inner: 0, outer: 5, max_delta_phi: 0.05, min_inner_z: 0, max_inner_z: 30, max_delta_r: 9}
    - {inner: 0, outer: 8, max_delta_phi: 0.05, min_inner_z: -30, max_inner_z: 0, max_delta_r: 9}
    - {inner: 4, outer: 6, max_delta_phi: 0.05, min_inner_z: -70, max_inner_z: 70, max_delta_r: 9}
    - {inner: 7, outer: 9, max_delta_phi: 0.05, min_inner_z: -70, max_inner_z: 70, max_delta_r: 9}
  doublets:
    max_z0: 12
    min_pt: 0.5
    max_size_difference: [28, 20]
    min_size_towards_disk: [36, 28, 0]
    max_size_mismatch: 20.5
    max_size_deficit: 1000000
    max_size_excess: 1000000
  triplets:
    max_bend: [0.002222, 0.002222, 0.002222, 0.002222, 0.003333]
    max_tip: [0.15, 0.25]
    min_pt: 0.35
  fishbone: {early: true, late: false}
  self_calibration: {enabled: false}
  min_hits: 3
  fit_hits: first_four
  # 0.00375 X0/cm, times the 0.7 that Patatrack applies to the variance of the scattering angle.
  material: {per_cm: 0.002625, per_layer: 0, beam_pipe: 0}
  hit_errors: {barrel_x: 0, barrel_y: 0, disk_x: 0, disk_y: 0}
  three_hits: {min_pt: 0.5, max_tip: 0.3, max_chi2_ndof: 10, max_shared_hits: 0}
  more_hits: {min_pt: 0.3, max_tip: 0.5, max_chi2_ndof: 10, max_shared_hits: 1}
  chi2_scale: [0.68177776, 0.74609577, -0.08035491, 0.00315399]
  max_zip: 12
  cost: {stiff_chi2: 0, stiff_alone: 0, near_hard: 0, max_loose: 1000000, max_tight: 1000000}
  ranking: tip
  pt_margin: 0
vertices:
  clustering: density
  min_hits: 4
  max_tip_significance: 1000000
  pt_min: 0.5
  pt_max: 100000
  widening: 0
  min_t: 2
  eps: 0.07
  errmax: 0.01
  chi2max: 9
  fit: patatrack
  outlier_chi2: 50
  split: true
  split_chi2_ndof: 9
