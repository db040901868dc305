find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# What the subcommands share.
add_library(hairtrigger_tools STATIC
  child_process.cpp config_options.cpp input_file.cpp link_flags.cpp playlist.cpp progress.cpp reconstruction.cpp
  record_text.cpp)
target_link_libraries(hairtrigger_tools PUBLIC hairtrigger_daemon)

add_executable(hairtrigger
  main.cpp bench.cpp bench_daemon.cpp bench_engine.cpp bench_report.cpp check_config.cpp dump.cpp process.cpp
  describe.cpp keygen.cpp merge.cpp missing.cpp record.cpp replay.cpp serve.cpp simulate.cpp
  rate_estimates.cpp rate_report.cpp rate_scan.cpp rates.cpp)
target_link_libraries(hairtrigger PRIVATE hairtrigger_tools hairtrigger_simulation CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp bench_report.cpp rate_report.cpp rate_scan.cpp PROPERTIES COMPILE_OPTIONS -O0)  # quicker to compile
