find_package(Boost 1.81 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)

add_library(hairtrigger_daemon STATIC
  archive.cpp error_store.cpp intake.cpp joiner.cpp judge.cpp ledger.cpp link_options.cpp outputs.cpp pipeline.cpp
  placement.cpp pulse.cpp section.cpp section_book.cpp service.cpp setup.cpp stop_signal.cpp store.cpp
  succession.cpp systemd.cpp threads.cpp)
target_link_libraries(hairtrigger_daemon
  PUBLIC hairtrigger_config hairtrigger_monitoring hairtrigger_protocol Threads::Threads
  PRIVATE Boost::headers PkgConfig::SYSTEMD)
set_source_files_properties(stop_signal.cpp PROPERTIES COMPILE_OPTIONS -O0)  # quicker to compile

add_subdirectory(monitor)
