# CUDA programs of our own, one for each feature of the runtime API.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_custom_target(pka_cuda_programs ALL)

# Runs a command on the host, PoCL, the simulated AMD GPU and an NVIDIA GPU.
function(add_runs name)
  pka_add_test_on_devices(cuda_programs.${name} DEVICES host COMMAND ${ARGN} LABELS sanitize)
  pka_add_test_on_devices(cuda_programs.${name} DEVICES pocl cuda COMMAND ${ARGN})
  pka_add_test_on_amd_simulator(cuda_programs.${name} MACHINES gfx942 COMMAND ${ARGN})
endfunction()

# The reference: nvcc's build of a program must pass too. The test builds it, so a machine without a GPU never does.
function(add_run_with_nvcc source)
  cmake_path(GET source STEM name)
  if(CUDAToolkit_NVCC_EXECUTABLE)
    pka_add_test_on_devices(cuda_programs.${name}.nvcc DEVICES cuda COMMAND sh -c "\"$@\" -o $0 && ./$0" ${name}_by_nvcc
      "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++17 -arch=native "${here}/${source}" -lcuda ${ARGN})
  endif()
endfunction()

# These have no kernels, so the project's own compiler builds them.
foreach(name copies devices driver_calls host_types memory per_thread streams two_devices)
  add_executable(pka_cuda_${name} ${name}.cpp)
  target_include_directories(pka_cuda_${name} PRIVATE ..)
  target_link_libraries(pka_cuda_${name} PRIVATE pka_cudart Threads::Threads ${CMAKE_DL_LIBS})
  target_compile_options(pka_cuda_${name} PRIVATE -O0 -fno-sanitize=enum)
  set_target_properties(pka_cuda_${name} PROPERTIES OUTPUT_NAME ${name})
  add_dependencies(pka_cuda_programs pka_cuda_${name} pka_plugins)
endforeach()
foreach(name copies devices memory per_thread streams)
  add_runs(${name} pka_cuda_${name})
  add_run_with_nvcc(${name}.cpp)
endforeach()
add_test(NAME cuda_programs.host_types COMMAND pka_cuda_host_types)
add_run_with_nvcc(host_types.cpp)
pka_add_test_on_devices(cuda_programs.two_devices DEVICES pocl COMMAND pka_cuda_two_devices)
pka_add_test_on_amd_simulator(cuda_programs.two_devices MACHINES linked_gfx942 COMMAND pka_cuda_two_devices)

if(DEFINED PKA_STAND_IN_cuda13_DEVICE AND NOT PKA_SANITIZE)
  function(add_run_on_stand_in name)
    pka_add_device_test(cuda_programs.${name}.stand_in DEVICE cuda ENVIRONMENT ${PKA_STAND_IN_cuda13_ENVIRONMENT} COMMAND ${ARGN})
  endfunction()
  add_run_on_stand_in(driver_calls pka_cuda_driver_calls)
  add_run_on_stand_in(driver_calls.shared pka_cuda_driver_calls shared)
  foreach(name copies memory per_thread streams two_devices)
    add_run_on_stand_in(${name} pka_cuda_${name})
    add_run_on_stand_in(${name}.shared env LD_PRELOAD=libcuda.so.1 $<TARGET_FILE:pka_cuda_${name}>)
  endforeach()
  # The stand-in has two devices. The program's argument is how many it must see.
  foreach(case cuda=2 cuda:1=1 cuda:1,cuda:0=2 cuda:7,host=1 cuda:0,host=1)
    string(REGEX MATCH "(.*)=(.*)" parts ${case})
    add_run_on_stand_in(sees.${CMAKE_MATCH_1} env PKA_DEVICE=${CMAKE_MATCH_1} $<TARGET_FILE:pka_cuda_devices> ${CMAKE_MATCH_2})
  endforeach()
endif()

if(PKA_SANITIZE)
  return()
endif()

include("${PROJECT_SOURCE_DIR}/tests/packaging/ConsumerTests.cmake")
if(TARGET CUDA::cublas)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit)
endif()
pka_add_consumer_test(cuda_programs.headers test_headers.py ARGS ${toolkit})

if(NOT PKA_BUILD_COMPILER)
  pka_add_skipped_test(cuda_programs.kernels "programs with kernels need pka cc, which was not built")
  return()
endif()

# Builds <name>.cu with `pka cc`, into the program <name> in this folder.
function(add_cuda_program name targets)
  get_property(compiler GLOBAL PROPERTY PKA_KERNEL_TOOL_SOURCES)
  add_custom_command(OUTPUT ${name} DEPENDS ${name}.cu check.h ${compiler}
    COMMAND pka::cli cc --pka-target ${targets} "${here}/${name}.cu" -o ${name} ${ARGN} VERBATIM)
  add_custom_target(pka_cuda_${name} DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_dependencies(pka_cuda_${name} pka_cudart)
  add_dependencies(pka_cuda_programs pka_cuda_${name})
endfunction()
set(everywhere host,spirv64,gfx942,sm_70)

foreach(name graphs language launches variables whole_grids)
  add_cuda_program(${name} ${everywhere})
  add_runs(${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_run_with_nvcc(${name}.cu --extended-lambda)
endforeach()

pka_add_test_on_devices(cuda_programs.whole_grids DEVICES host_baseline COMMAND "${CMAKE_CURRENT_BINARY_DIR}/whole_grids")
pka_add_test_on_devices(cuda_programs.graphs.shared DEVICES cuda
  COMMAND env LD_PRELOAD=libcuda.so.1 "${CMAKE_CURRENT_BINARY_DIR}/graphs" shared)

# The host code of a CUDA source has other conversions than a C++ file.
add_test(NAME cuda_programs.host_types.as_cuda
  COMMAND pka::cli cc -x cu -O2 --pka-target host "${here}/host_types.cpp" -o host_types_as_cuda -run)

add_cuda_program(unloading host,sm_70)
add_custom_command(OUTPUT unloading APPEND
  COMMAND pka::cli cc --pka-target host,sm_70 -shared -Xcompiler -fPIC -DAS_LIBRARY "${here}/unloading.cu" -o libunloaded.so)
pka_add_test_on_devices(cuda_programs.unloading DEVICES host cuda
  COMMAND "${CMAKE_CURRENT_BINARY_DIR}/unloading" "${CMAKE_CURRENT_BINARY_DIR}/libunloaded.so")

add_cuda_program(thrust_and_cub ${everywhere})
add_runs(thrust_and_cub "${CMAKE_CURRENT_BINARY_DIR}/thrust_and_cub")

# AMD's runtime ends the process when a kernel fails, so the simulated GPU is left out.
add_cuda_program(failures host,spirv64,sm_70)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
pka_add_test_on_devices(cuda_programs.failures
  COMMAND "${Python3_EXECUTABLE}" -B "${here}/test_failures.py" "${CMAKE_CURRENT_BINARY_DIR}/failures")

if(TARGET CUDA::cublas)
  add_cuda_program(with_cublas sm_70 -lcublas)
  pka_add_test_on_devices(cuda_programs.with_cublas DEVICES cuda COMMAND "${CMAKE_CURRENT_BINARY_DIR}/with_cublas")
  add_run_with_nvcc(with_cublas.cu -lcublas)
endif()

if(TARGET CUDA::curand)
  add_cuda_program(with_curand ${everywhere})
  add_runs(with_curand "${CMAKE_CURRENT_BINARY_DIR}/with_curand")
  add_run_with_nvcc(with_curand.cu)
endif()
