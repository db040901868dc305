# CMS's pixels in Run 3, as CMSSW's high-level trigger ran them from 2022 to 2024. Give that run's conditions with it.
# From 2025 add: --set 'pixel.min_cluster_charge=[1999, 3999]'
pixel:
  # The gains give electrons, with no slope or offset.
  calibration: run3
  # A cluster needs at least 4,000 electrons, in the innermost layer too.
  min_cluster_charge: 3999
tracks:
  # Cluster lengths on the innermost layer's inner ladders are not cut on.
  doublets: {ideal_conditions: false}
