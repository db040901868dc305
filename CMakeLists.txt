cmake_minimum_required(VERSION 3.25)
project(hairtrigger VERSION 0.2.0 LANGUAGES CXX)

option(HAIRTRIGGER_CUDA "Build the CUDA back end if nvcc is found" ON)
option(HAIRTRIGGER_TESTS "Build the tests" ON)
set(HAIRTRIGGER_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")
option(HAIRTRIGGER_FUZZ "Build the fuzzers, which needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(HAIRTRIGGER_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    # Code for the T4, A100, A10, L4 and H100, and PTX for later cards. It must be set before the language is enabled.
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;86-real;89-real;90" CACHE STRING "GPU architectures to build for")
    enable_language(CUDA)
    # CMake 3.25 does not know this flag of nvcc.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  else()
    set(HAIRTRIGGER_CUDA OFF)
  endif()
endif()
message(STATUS "CUDA back end: ${HAIRTRIGGER_CUDA}")

# Contraction is off so that the CPU and the GPU round alike.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Werror;-march=x86-64-v3;-ffp-contract=off;-fno-math-errno>")
if(HAIRTRIGGER_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${HAIRTRIGGER_SANITIZE};-fno-sanitize-recover=all>")
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-maybe-uninitialized>")  # g++ 12 then warns inside <stop_token>
  add_compile_definitions(HAIRTRIGGER_SANITIZED)
  add_link_options(-fsanitize=${HAIRTRIGGER_SANITIZE})
endif()
if(HAIRTRIGGER_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -w)  # warnings are left to g++
  add_compile_definitions(HAIRTRIGGER_FUZZ)
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(kernels)
add_subdirectory(config)
add_subdirectory(protocol)
if(HAIRTRIGGER_FUZZ)  # the rest holds no parser to steer a fuzzer through
  add_compile_options(-fno-sanitize=fuzzer-no-link)
endif()
add_subdirectory(monitoring)
add_subdirectory(daemon)
add_subdirectory(tools)
add_subdirectory(simulation)
add_subdirectory(packaging)

if(HAIRTRIGGER_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
