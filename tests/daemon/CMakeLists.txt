hairtrigger_test(daemon_test SOURCES error_store_test.cpp failover_test.cpp joiner_test.cpp pipeline_test.cpp
  section_book_test.cpp store_test.cpp LIBRARIES hairtrigger_tools)

add_executable(faulty_serve faulty_serve.cpp)
target_link_libraries(faulty_serve PRIVATE hairtrigger_tools)
if(HAIRTRIGGER_CUDA)
  target_sources(faulty_serve PRIVATE illegal_access.cu)
  target_compile_definitions(faulty_serve PRIVATE HAIRTRIGGER_CUDA)
endif()

hairtrigger_test(service_test SOURCES lifecycle_test.cpp reload_test.cpp streams_test.cpp
  LIBRARIES hairtrigger_tools hairtrigger_simulation)
target_compile_definitions(service_test PRIVATE
  HAIRTRIGGER_PROGRAM="$<TARGET_FILE:hairtrigger>" FAULTY_SERVE="$<TARGET_FILE:faulty_serve>")
add_dependencies(service_test hairtrigger faulty_serve)
