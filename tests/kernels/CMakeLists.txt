find_package(Eigen3 REQUIRED NO_MODULE)

hairtrigger_test(kernels_test
  SOURCES harness.cpp plain_fits.cpp shuffled_team.cpp
          clustering_test.cpp cms_test.cpp fit_test.cpp input_faults_test.cpp limits_test.cpp math_test.cpp
          one_answer_test.cpp presets_test.cpp search_test.cpp sort_test.cpp tracks_test.cpp vertices_test.cpp
          derive_test.cpp detectors_test.cpp ecal_clusters_test.cpp ecal_hits_test.cpp rotation_test.cpp
          ecal_faults_test.cpp blind_areas_test.cpp self_calibration_test.cpp
  LIBRARIES hairtrigger_config hairtrigger_csv hairtrigger_protocol hairtrigger_simulation Eigen3::Eigen)
target_compile_definitions(kernels_test PRIVATE EIGEN_DONT_VECTORIZE)  # quicker to compile
