find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(ZMQ REQUIRED IMPORTED_TARGET cppzmq)
find_program(FLATC flatc REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/hairtrigger_generated.h
  COMMAND ${FLATC} --cpp --scoped-enums --gen-mutable --reflect-names -o ${generated}
          ${CMAKE_CURRENT_SOURCE_DIR}/hairtrigger.fbs
  DEPENDS hairtrigger.fbs)

# Apart, since conditions are read with it too.
add_library(hairtrigger_csv STATIC csv_table.cpp)
target_link_libraries(hairtrigger_csv PRIVATE fmt::fmt)

add_library(hairtrigger_protocol STATIC
  ${generated}/hairtrigger_generated.h
  csv_input.cpp csv_output.cpp input.cpp message.cpp patatrack.cpp receiver.cpp recording.cpp
  access.cpp connections.cpp key_check.cpp key_files.cpp pause.cpp sender.cpp socket.cpp summary.cpp
  consistency.cpp csv_writer.cpp summary_csv.cpp)
set_source_files_properties(message.cpp PROPERTIES COMPILE_DEFINITIONS HAIRTRIGGER_VERSION="${PROJECT_VERSION}")
target_include_directories(hairtrigger_protocol SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
add_library(hairtrigger::protocol ALIAS hairtrigger_protocol)
target_link_libraries(hairtrigger_protocol PUBLIC fmt::fmt PkgConfig::ZMQ PRIVATE hairtrigger_csv hairtrigger_trigger PkgConfig::XXHASH)
