hairtrigger_test(simulation_test SOURCES faults_test.cpp simulation_test.cpp
  LIBRARIES hairtrigger_simulation hairtrigger_config)

add_test(NAME Simulation.Subcommand COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:hairtrigger>)
