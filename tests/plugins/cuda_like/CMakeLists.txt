# What the CUDA and HIP plugins promise beyond the conformance suite.
if(NOT PKA_STAND_INS)
  message(STATUS "pka: leaving out the CUDA and HIP plugins' tests: they need one of those plugins, the host's, and clang-22")
  return()
endif()

pka_add_test_program(pka_cuda_like_tests code_objects.cpp driver_calls.cpp early_start.cpp guest.cpp held_calls.cpp
  host_calls.cpp native_graphs.cpp other_library.cpp staged_copies.cpp stand_in_rules.cpp)
target_link_libraries(pka_cuda_like_tests PRIVATE pka_test_support pka_support ${CMAKE_DL_LIBS})

add_library(pka_test_profiler MODULE profiler.cpp)
set_target_properties(pka_test_profiler PROPERTIES
  PREFIX "" SUFFIX "" OUTPUT_NAME libroctx64.so.4 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
if(PKA_NVTX_INCLUDE_DIR)
  target_include_directories(pka_test_profiler SYSTEM PRIVATE "${PKA_NVTX_INCLUDE_DIR}")
endif()
add_dependencies(pka_cuda_like_tests pka_test_profiler pka_test_kernels pka_stand_ins pka_plugins)

foreach(name IN LISTS PKA_STAND_INS)
  pka_add_device_test(cuda_like.${name} DEVICE ${PKA_STAND_IN_${name}_DEVICE} COMMAND pka_cuda_like_tests
    ENVIRONMENT ${PKA_STAND_IN_${name}_ENVIRONMENT} LABELS sanitize)
  pka_add_device_test(cuda_like.fault.${name} DEVICE ${PKA_STAND_IN_${name}_DEVICE}
    COMMAND pka_cuda_like_tests --no-skip "--test-case=after a fault*"
    ENVIRONMENT ${PKA_STAND_IN_${name}_ENVIRONMENT} LABELS sanitize)
  pka_add_device_test(cuda_like.exported_fault.${name} DEVICE ${PKA_STAND_IN_${name}_DEVICE}
    COMMAND pka_cuda_like_tests --no-skip "--test-case=after a fault*"
    ENVIRONMENT ${PKA_STAND_IN_${name}_ENVIRONMENT} PKA_TEST_EXPORTED=1 LABELS sanitize)
  if(name STREQUAL "cuda13" AND PKA_NVTX_INCLUDE_DIR)
    pka_add_device_test(cuda_like.late_profiler DEVICE cuda
      COMMAND pka_cuda_like_tests --no-skip "--test-case=a late profiler*"
      ENVIRONMENT ${PKA_STAND_IN_${name}_ENVIRONMENT} "PKA_TEST_LATE_PROFILER=$<TARGET_FILE:pka_test_profiler>")
  endif()
  if(name MATCHES "^hip" OR PKA_NVTX_INCLUDE_DIR)
    set_property(TEST cuda_like.${name} APPEND PROPERTY ENVIRONMENT
      "NVTX_INJECTION64_PATH=$<TARGET_FILE:pka_test_profiler>" "ROCP_TOOL_LIBRARIES=none")
    set_property(TEST cuda_like.${name} PROPERTY ENVIRONMENT_MODIFICATION
      "LD_LIBRARY_PATH=path_list_append:${CMAKE_CURRENT_BINARY_DIR}")
  endif()
endforeach()

function(add_start_up_test name case)
  add_test(NAME start_up.${name} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_start_up.py" ${case})
  set_property(TEST start_up.${name} PROPERTY ENVIRONMENT "PKA_BUILD_DIR=${PROJECT_BINARY_DIR}" ${ARGN})
endfunction()

if(TARGET pka_cuda)
  pka_add_test_on_devices(cuda_like DEVICES cuda COMMAND pka_cuda_like_tests)
  set(one_connection COMMAND pka_cuda_like_tests "--test-case=among many queues*" ENVIRONMENT CUDA_DEVICE_MAX_CONNECTIONS=1)
  pka_add_test_on_devices(one_connection DEVICES cuda ${one_connection})
  pka_add_device_test(one_connection.stand_in_cuda13 DEVICE cuda ${one_connection} ${PKA_STAND_IN_cuda13_ENVIRONMENT})
  set(held_work COMMAND pka_conformance "--test-suite=held work" ENVIRONMENT CUDA_DEVICE_MAX_CONNECTIONS=1)
  pka_add_test_on_devices(one_connection.held_work DEVICES cuda ${held_work})
  pka_add_device_test(one_connection.held_work.stand_in_cuda13 DEVICE cuda ${held_work}
    ${PKA_STAND_IN_cuda13_ENVIRONMENT})
  pka_add_device_test(small_reads.stand_in_cuda13 DEVICE cuda ENVIRONMENT ${PKA_STAND_IN_cuda13_ENVIRONMENT}
    COMMAND pka_cuda_like_tests --no-skip "--test-case=small reads wait*")
  set(fault COMMAND pka_cuda_like_tests --no-skip "--test-case=small reads report*")
  pka_add_test_on_devices(small_reads.fault DEVICES cuda ${fault})
  pka_add_device_test(small_reads.fault.stand_in_cuda13 DEVICE cuda ${fault}
    ENVIRONMENT ${PKA_STAND_IN_cuda13_ENVIRONMENT})
  add_start_up_test(cuda Cuda)
  if(CUDA_cuda_driver_LIBRARY MATCHES "/stubs/")
    add_start_up_test(cuda_toolkit CudaToolkit "PKA_CUDA_STUB=${CUDA_cuda_driver_LIBRARY}")
  endif()
endif()

if(TARGET pka_hip)
  pka_add_test_on_amd_simulator(cuda_like MACHINES two_gfx942 COMMAND pka_cuda_like_tests)
  add_start_up_test(hip Hip)
  find_library(PKA_SYSTEM_HIP amdhip64 PATHS /opt/rocm/lib)
  find_library(PKA_CONDA_HIP amdhip64 PATHS "${PKA_DEPS}/hip6/lib" NO_DEFAULT_PATH)
  foreach(origin SYSTEM CONDA)
    string(TOLOWER "hip_${origin}" name)
    if(PKA_${origin}_HIP)
      add_start_up_test(${name} RealHip "PKA_REAL_HIP=${PKA_${origin}_HIP}")
    else()
      message(STATUS "pka: leaving out the test start_up.${name}: that libamdhip64 is not installed")
    endif()
  endforeach()
  if(PKA_CONDA_HIP AND TARGET pka_opencl AND EXISTS "${PKA_DEPS}/runtime/etc/OpenCL/vendors/pocl.icd")
    add_start_up_test(hip_beside_pocl RealHipBesidePocl "PKA_REAL_HIP=${PKA_CONDA_HIP}"
      "OCL_ICD_VENDORS=${PKA_DEPS}/runtime/etc/OpenCL/vendors")
  endif()
  pka_add_device_test(cuda_like.hip5_2 DEVICE hip COMMAND pka_cuda_like_tests --no-skip "--test-case=ROCm 5.2*"
    ENVIRONMENT ${PKA_STAND_IN_hip5_ENVIRONMENT} STAND_IN_HIP_MINOR=2)
endif()
