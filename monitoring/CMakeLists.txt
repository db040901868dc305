find_package(spdlog REQUIRED)

add_library(hairtrigger_monitoring STATIC histogram.cpp log.cpp)
target_link_libraries(hairtrigger_monitoring PRIVATE spdlog::spdlog)
set_source_files_properties(log.cpp PROPERTIES COMPILE_OPTIONS -O0)  # quicker to compile
