# An ideal inner tracker of CMS Phase-2: 3,892 modules in 4 barrel layers and 12 disks a side, read as digis.
# docs/detector.md gives the sources of its dimensions, and says what is idealised.
# Layers 0 to 3 are the barrel, 4 to 15 the disks at +z, and 16 to 27 those at -z. The disks begin with module 756.
detector:
  id: ideal-phase2
  sensors:
    - {name: barrel_1x2, rows: 672, columns: 434, chip_columns: 217, pitch_x: 0.0025, pitch_y: 0.01, thickness: 0.015,
       lorentz_shift_x: -0.0015, sigma_x: [0.0004, 0.0006], sigma_y: [0.0012, 0.0026]}
    - {name: barrel_2x2, rows: 1354, columns: 434, chip_rows: 677, chip_columns: 217, pitch_x: 0.0025, pitch_y: 0.01,
       thickness: 0.015, lorentz_shift_x: -0.0015, sigma_x: [0.0004, 0.0006], sigma_y: [0.0012, 0.0026]}
    - {name: disk_1x2, rows: 672, columns: 434, chip_columns: 217, pitch_x: 0.0025, pitch_y: 0.01, thickness: 0.015,
       sigma_x: [0.0004, 0.0006], sigma_y: [0.0008, 0.0024]}
    - {name: disk_2x2, rows: 1354, columns: 434, chip_rows: 677, chip_columns: 217, pitch_x: 0.0025, pitch_y: 0.01,
       thickness: 0.015, sigma_x: [0.0004, 0.0006], sigma_y: [0.0008, 0.0024]}
  barrel:
    - {sensor: barrel_1x2, radius: [3.25, 2.75], ladders: 12, modules: 9, step: 4.475, inward: odd}
    - {sensor: barrel_1x2, radius: [6.4, 5.9], ladders: 24, modules: 9, step: 4.475, inward: odd}
    - {sensor: barrel_2x2, radius: [10.7, 10.2], ladders: 20, modules: 9, step: 4.475, inward: odd}
    - {sensor: barrel_2x2, radius: [14.9, 14.4], ladders: 28, modules: 9, step: 4.475, inward: odd}
  disks:
    - z: [25.3, 32.295, 41.223, 52.62, 67.168, 84.238, 110.942, 139.7]
      rings:
        - {sensor: disk_1x2, radius: 5.273, modules: 20, z: -0.625, z_steps: [-0.275, 0.275]}
        - {sensor: disk_1x2, radius: 7.073, modules: 32, z: 0.625, z_steps: [-0.275, 0.275]}
        - {sensor: disk_2x2, radius: 10.493, modules: 24, z: -0.625, z_steps: [-0.275, 0.275]}
        - {sensor: disk_2x2, radius: 13.827, modules: 32, z: 0.625, z_steps: [-0.275, 0.275]}
    - z: [175, 200.959, 230.769, 265]
      rings:
        - {sensor: disk_2x2, radius: 8.463, modules: 20, z: -0.2, z_steps: [-0.4, 0.4]}
        - {sensor: disk_2x2, radius: 12.228, modules: 28, z: 0.2, z_steps: [-0.4, 0.4]}
        - {sensor: disk_2x2, radius: 15.958, modules: 36, z: -0.2, z_steps: [-0.4, 0.4]}
        - {sensor: disk_2x2, radius: 19.618, modules: 44, z: 0.2, z_steps: [-0.4, 0.4]}
        - {sensor: disk_2x2, radius: 23.223, modules: 48, z: -0.2, z_steps: [-0.4, 0.4]}

# An ADC of 4 bits: 1750 + 1500 ADC electrons up to 7 counts, and 6000 for each count from 8.
pixel:
  electrons_per_vcal: 1500
  electron_offset: 1750
  knee_adc: 7.5
  knee_factor: 4
  max_charge: 65535
  min_cluster_charge: 4000

simulation:
  detectors: pixel
  pileup: 200
  debris_path: 450
  threshold: 1000
  noise: 100
  max_adc: 15

# docs/physics.md has the scores.
tracks:
  # What `hairtrigger describe` writes for `layer_pairs: auto`, less most of the pairs that skip a disk. Those
  # double the search and find hardly a track more.
  layer_pairs:
    - {inner: 0, outer: 1, max_delta_phi: 0.032, min_inner_z: -17.5, max_inner_z: 17.5, max_delta_r: 4.2}
    - {inner: 0, outer: 2, max_delta_phi: 0.067, min_inner_z: -15.4, max_inner_z: 15.4, max_delta_r: 8.7}
    - {inner: 0, outer: 4, max_delta_phi: 0.108, min_inner_z: -3.8, max_inner_z: 21, max_delta_r: 14.1}
    - {inner: 0, outer: 5, max_delta_phi: 0.099, min_inner_z: 2.6, max_inner_z: 21, max_delta_r: 12.9}
    - {inner: 0, outer: 16, max_delta_phi: 0.108, min_inner_z: -21, max_inner_z: 3.8, max_delta_r: 14.1}
    - {inner: 0, outer: 17, max_delta_phi: 0.099, min_inner_z: -21, max_inner_z: -2.6, max_delta_r: 12.9}
    - {inner: 1, outer: 2, max_delta_phi: 0.042, min_inner_z: -17.9, max_inner_z: 17.9, max_delta_r: 5.4}
    - {inner: 1, outer: 3, max_delta_phi: 0.075, min_inner_z: -16.3, max_inner_z: 16.3, max_delta_r: 9.7}
    - {inner: 1, outer: 4, max_delta_phi: 0.084, min_inner_z: 0.9, max_inner_z: 21, max_delta_r: 10.8}
    - {inner: 1, outer: 5, max_delta_phi: 0.084, min_inner_z: 6.1, max_inner_z: 21, max_delta_r: 10.8}
    - {inner: 1, outer: 16, max_delta_phi: 0.084, min_inner_z: -21, max_inner_z: -0.9, max_delta_r: 10.8}
    - {inner: 1, outer: 17, max_delta_phi: 0.084, min_inner_z: -21, max_inner_z: -6.1, max_delta_r: 10.8}
    - {inner: 2, outer: 3, max_delta_phi: 0.041, min_inner_z: -18.8, max_inner_z: 18.8, max_delta_r: 5.3, starts_track: false}
    - {inner: 2, outer: 4, max_delta_phi: 0.05, min_inner_z: 10.3, max_inner_z: 21, max_delta_r: 6.4, starts_track: false}
    - {inner: 2, outer: 5, max_delta_phi: 0.05, min_inner_z: 15, max_inner_z: 21, max_delta_r: 6.4, starts_track: false}
    - {inner: 2, outer: 16, max_delta_phi: 0.05, min_inner_z: -21, max_inner_z: -10.3, max_delta_r: 6.4, starts_track: false}
    - {inner: 2, outer: 17, max_delta_phi: 0.05, min_inner_z: -21, max_inner_z: -15, max_delta_r: 6.4, starts_track: false}
    - {inner: 4, outer: 5, max_delta_phi: 0.056, min_inner_z: 23.4, max_inner_z: 27.3, max_delta_r: 7.2}
    - {inner: 5, outer: 6, max_delta_phi: 0.048, min_inner_z: 30.2, max_inner_z: 34.5, max_delta_r: 6.2}
    - {inner: 6, outer: 7, max_delta_phi: 0.043, min_inner_z: 38.8, max_inner_z: 43.7, max_delta_r: 5.5}
    - {inner: 7, outer: 8, max_delta_phi: 0.039, min_inner_z: 49.9, max_inner_z: 55.4, max_delta_r: 5.1}
    - {inner: 8, outer: 9, max_delta_phi: 0.035, min_inner_z: 64, max_inner_z: 70.4, max_delta_r: 4.5}
    - {inner: 9, outer: 10, max_delta_phi: 0.039, min_inner_z: 80.5, max_inner_z: 88, max_delta_r: 5}
    - {inner: 10, outer: 11, max_delta_phi: 0.033, min_inner_z: 106.4, max_inner_z: 115.5, max_delta_r: 4.2}
    - {inner: 11, outer: 12, max_delta_phi: 0.039, min_inner_z: 134.3, max_inner_z: 145.1, max_delta_r: 5, starts_track: false}
    - {inner: 11, outer: 13, max_delta_phi: 0.065, min_inner_z: 134.3, max_inner_z: 145.1, max_delta_r: 8.4, starts_track: false}
    - {inner: 12, outer: 13, max_delta_phi: 0.032, min_inner_z: 168.9, max_inner_z: 181.2, max_delta_r: 4, starts_track: false}
    - {inner: 12, outer: 14, max_delta_phi: 0.055, min_inner_z: 168.9, max_inner_z: 181.2, max_delta_r: 7.1, starts_track: false}
    - {inner: 13, outer: 14, max_delta_phi: 0.031, min_inner_z: 194, max_inner_z: 207.9, max_delta_r: 4, starts_track: false}
    - {inner: 13, outer: 15, max_delta_phi: 0.054, min_inner_z: 194, max_inner_z: 207.9, max_delta_r: 7, starts_track: false}
    - {inner: 14, outer: 15, max_delta_phi: 0.031, min_inner_z: 223, max_inner_z: 238.6, max_delta_r: 3.9, starts_track: false}
    - {inner: 16, outer: 17, max_delta_phi: 0.056, min_inner_z: -27.3, max_inner_z: -23.4, max_delta_r: 7.2}
    - {inner: 17, outer: 18, max_delta_phi: 0.048, min_inner_z: -34.5, max_inner_z: -30.2, max_delta_r: 6.2}
    - {inner: 18, outer: 19, max_delta_phi: 0.043, min_inner_z: -43.7, max_inner_z: -38.8, max_delta_r: 5.5}
    - {inner: 19, outer: 20, max_delta_phi: 0.039, min_inner_z: -55.4, max_inner_z: -49.9, max_delta_r: 5.1}
    - {inner: 20, outer: 21, max_delta_phi: 0.035, min_inner_z: -70.4, max_inner_z: -64, max_delta_r: 4.5}
    - {inner: 21, outer: 22, max_delta_phi: 0.039, min_inner_z: -88, max_inner_z: -80.5, max_delta_r: 5}
    - {inner: 22, outer: 23, max_delta_phi: 0.033, min_inner_z: -115.5, max_inner_z: -106.4, max_delta_r: 4.2}
    - {inner: 23, outer: 24, max_delta_phi: 0.039, min_inner_z: -145.1, max_inner_z: -134.3, max_delta_r: 5, starts_track: false}
    - {inner: 23, outer: 25, max_delta_phi: 0.065, min_inner_z: -145.1, max_inner_z: -134.3, max_delta_r: 8.4, starts_track: false}
    - {inner: 24, outer: 25, max_delta_phi: 0.032, min_inner_z: -181.2, max_inner_z: -168.9, max_delta_r: 4, starts_track: false}
    - {inner: 24, outer: 26, max_delta_phi: 0.055, min_inner_z: -181.2, max_inner_z: -168.9, max_delta_r: 7.1, starts_track: false}
    - {inner: 25, outer: 26, max_delta_phi: 0.031, min_inner_z: -207.9, max_inner_z: -194, max_delta_r: 4, starts_track: false}
    - {inner: 25, outer: 27, max_delta_phi: 0.054, min_inner_z: -207.9, max_inner_z: -194, max_delta_r: 7, starts_track: false}
    - {inner: 26, outer: 27, max_delta_phi: 0.031, min_inner_z: -238.6, max_inner_z: -223, max_delta_r: 3.9, starts_track: false}
  # Cluster lengths are in eighths of 100 um.
  doublets: {min_pt: 0.75, min_size_towards_disk: 0, max_size_deficit: 5, max_size_excess: 16, max_size_difference: 16}
  triplets: {min_pt: 0.55, max_bend: [0.0022, 0.0022, 0.0022, 0.0022, 0.0034], max_tip: [0.1, 0.15, 0.15, 0.15, 0.3]}
  fishbone: {max_angle: 0.0022}
  grid: medium
  # A track often crosses two overlapping modules of a disk.
  material: {per_layer: [0.0165, 0.0165, 0.0165, 0.0165, 0.026]}
  hit_errors: {barrel_x: 0.0006, barrel_y: 0.0015, disk_x: 0.0006, disk_y: 0.001}
  three_hits: {max_tip: 0.05}
  # A short track in the disks is most likely a fake if it misses layers that it should cross.
  cost:
    chi2: 2.5
    tip: 2.5
    usual_hits: 160000
    stiff_pt: 10
    extra_hit: -9.5
    hole: 2.5
    long_hole: 1.2
    max_tight: 0.5
    max_high_purity: -1
vertices: {widening: 0.1}
limits: {digis: 1500000, hits: 400000}
memory: {digis: 520000, hits: 220000, triplets: 250000, candidates: 80000, tracks: 6000}
