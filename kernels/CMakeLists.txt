find_path(XSIMD_INCLUDE_DIR xsimd/xsimd.hpp REQUIRED)  # its CMake target asks for xtl, which it does not need

add_library(hairtrigger_kernels STATIC context.cpp engine.cpp failover.cpp layout.cpp cpu/device.cpp
  ecal/layout.cpp ecal/tables.cpp pixel/fragments.cpp tracks/blind_areas.cpp tracks/derive.cpp tracks/layer_pairs.cpp)
target_link_libraries(hairtrigger_kernels PUBLIC Threads::Threads)
target_include_directories(hairtrigger_kernels SYSTEM PUBLIC ${XSIMD_INCLUDE_DIR})
if(HAIRTRIGGER_FUZZ)  # reporting every comparison to the fuzzer would slow the kernels severalfold
  target_compile_options(hairtrigger_kernels PRIVATE -fno-sanitize-coverage=trace-cmp,stack-depth)
endif()

# Apart, since it needs no back end and the protocol uses its quantities.
add_library(hairtrigger_trigger STATIC
  trigger/beam_spot.cpp trigger/pairs.cpp trigger/quantities.cpp trigger/requirements.cpp trigger/selector.cpp
  trigger/trigger.cpp)
target_compile_options(hairtrigger_trigger PRIVATE -fno-trapping-math)
target_include_directories(hairtrigger_trigger SYSTEM PRIVATE ${XSIMD_INCLUDE_DIR})
target_link_libraries(hairtrigger_kernels PUBLIC hairtrigger_trigger)

if(HAIRTRIGGER_CUDA)
  target_sources(hairtrigger_kernels PRIVATE cuda/device.cu cuda/launch.cu)
  # -fmad=false makes the GPU round as the CPU does.
  set(cuda_options -fmad=false --expt-relaxed-constexpr -lineinfo -Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror)
  target_compile_options(hairtrigger_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
else()
  target_sources(hairtrigger_kernels PRIVATE cuda/absent.cpp)
endif()
# Nothing traps, so a choice between floats needs no branch; -g1 gives profilers the lines.
set_source_files_properties(cpu/device.cpp PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-g1")
