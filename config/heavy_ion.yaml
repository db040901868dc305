# Central collisions of nuclei in the Phase-1 detector: one vertex, and over 100,000 hits. docs/physics.md has the scores.
# Try it: hairtrigger simulate --config config/heavy_ion.yaml --events 10 --truth truth ions.rec
tracks:
  # Only the busiest collision of an event is tracked. It may lie anywhere within max_z0.
  one_vertex: {enabled: true}
  max_zip: 25
  # Clusters merge so often that their sizes are weak evidence.
  doublets: {max_z0: 25, min_pt: 0.4, size_cut: false}
  triplets: {max_bend: 0.003}
  fishbone: {max_angle: 0.0022}
  # Wrong hits on tracks widen the residuals of the densest events by up to this.
  self_calibration: {min_error_scale: 1.6}
  cost:
    chi2: 3
    tip: 3.2
    zip: 3.5
    cluster_length: 0.7
    cluster_width: 0.35
    extra_hit: -12.5
    near_hard: 0
    hole: 2.4
    occupancy: 1.5
    usual_hits: 110000
vertices: {clustering: single, split: false, outlier_chi2: 16}
limits: {digis: 1500000, hits: 400000}
memory: {digis: 460000, hits: 150000, triplets: 300000, candidates: 180000, tracks: 13000}
simulation: {signal: heavy_ion, detectors: pixel}
