hairtrigger_test(kernels_test
  SOURCES harness.cpp shuffled_team.cpp
          clustering_test.cpp input_faults_test.cpp math_test.cpp one_answer_test.cpp
  LIBRARIES hairtrigger_config hairtrigger_simulation)
