find_package(yaml-cpp REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# Reading settings is never hot, and these files compile several times faster unoptimised.
set(settings_sources
  changes.cpp config.cpp ecal_keys.cpp key_text.cpp physics_keys.cpp service_keys.cpp simulation_keys.cpp yaml_entry.cpp
  yaml_reader.cpp detector/conditions.cpp detector/conditions_copy.cpp detector/keys.cpp
  menu/floors.cpp menu/keys.cpp menu/reader.cpp menu/requirement.cpp menu/text.cpp)
set_source_files_properties(${settings_sources} PROPERTIES COMPILE_OPTIONS -O0)

add_library(hairtrigger_config STATIC ${settings_sources}
  edit_distance.cpp read_file.cpp service.cpp yaml_document.cpp
  detector/builder.cpp detector/content_hash.cpp detector/description_writer.cpp detector/ecal_conditions.cpp
  detector/ideal_detector.cpp detector/masks.cpp detector/modules.cpp detector/nominal_ecal.cpp
  detector/patatrack_conditions.cpp detector/tables.cpp)
target_link_libraries(hairtrigger_config PUBLIC hairtrigger_kernels PRIVATE hairtrigger_csv fmt::fmt yaml-cpp ${XXHASH_LIBRARY})
if(HAIRTRIGGER_FUZZ)  # or most of the time goes on suggesting keys
  set_source_files_properties(edit_distance.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

add_executable(key_table key_table.cpp)
target_link_libraries(key_table PRIVATE hairtrigger_config)
