find_package(ZLIB REQUIRED)

add_library(hairtrigger_simulation STATIC
  collisions.cpp fed_encoder.cpp misalignment.cpp module_grid.cpp pixel_readout.cpp sensor.cpp simulator.cpp
  transport.cpp truth_writer.cpp
  ecal_readout.cpp showers.cpp)
target_link_libraries(hairtrigger_simulation PUBLIC hairtrigger_kernels PRIVATE fmt::fmt ZLIB::ZLIB)
