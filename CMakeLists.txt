cmake_minimum_required(VERSION 3.25)
project(pka VERSION 1.1.0 DESCRIPTION "Runs precompiled GPU kernels by name, on any vendor's device" LANGUAGES C CXX)

option(PKA_BUILD_TESTS "Build the tests, benchmarks and samples" ${PROJECT_IS_TOP_LEVEL})
option(PKA_WERROR "Treat compiler warnings as errors" OFF)
set(PKA_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

include(cmake/BuildSettings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Llvm.cmake)
include(cmake/Fortran.cmake)
include(cmake/PkaKernels.cmake)
include(cmake/UnityBuild.cmake)
if(PKA_BUILD_TESTS)
  if(NOT PKA_CAN_BUILD_KERNELS)
    message(FATAL_ERROR "The tests need kernels: ${pka_llvm_advice}. Or set PKA_KERNEL_TOOL, or PKA_BUILD_TESTS=OFF.")
  endif()
  enable_testing()
endif()

set(folders
  src/support src/image src/core src/api
  src/plugins/common src/plugins/host src/plugins/cuda src/plugins/hip src/plugins/opencl src/plugins/level_zero
  src/compiler src/cli src/kernels
  bindings/cpp bindings/cuda bindings/fortran bindings/python)
if(PKA_BUILD_TESTS AND CMAKE_CROSSCOMPILING_EMULATOR)
  list(APPEND folders tests/support tests/aarch64)
elseif(PKA_BUILD_TESTS)
  list(APPEND folders
    tests/support tests/amd_simulator tests/kernels tests/drivers tests/unit tests/conformance tests/reliability tests/cli tests/dialect
    tests/batching tests/plugins tests/interop tests/fuzz tests/bindings tests/cuda_programs)
  # These are programs as a user would build them, and no sanitizer run uses them.
  if(NOT PKA_SANITIZE)
    list(APPEND folders tests/checking tests/packaging tests/compile tests/docs tests/benchmarks samples)
  endif()
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
  if(PKA_UNITY_BUILD AND folder MATCHES "^(src|bindings)/")
    pka_compile_folders_whole("${PROJECT_SOURCE_DIR}/${folder}")
  endif()
endforeach()
include(cmake/Packaging.cmake)
