# scripts/benchmark builds the target pka_benchmarks, which is not part of `all`, and runs it.
set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL TRUE)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
set(kernel_folder "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kernels")
file(MAKE_DIRECTORY "${kernel_folder}")
set(PKA_BENCHMARK_CUDA_ARCH sm_90 CACHE STRING "The GPU that nvcc builds the benchmarks' kernels for")
add_custom_target(pka_benchmarks)

include("${PROJECT_SOURCE_DIR}/tests/packaging/ConsumerTests.cmake")
pka_add_consumer_test(benchmarks.page test_page.py)

add_library(pka_benchmark_harness STATIC harness/groups.cpp harness/process.cpp harness/report.cpp harness/timing.cpp)
target_include_directories(pka_benchmark_harness PUBLIC .)
target_link_libraries(pka_benchmark_harness
  PUBLIC pka_cpp pka_test_files Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(harness/report.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(first_result_pka first_result_pka.c)
target_link_libraries(first_result_pka PRIVATE pka)
add_dependencies(pka_benchmarks first_result_pka pka_plugins pka_dry_run)
pka_add_kernels(pka_benchmark_kernels SOURCES kernels/portable.cu OUTPUT "${kernel_folder}/portable.pka")
set_target_properties(pka_benchmark_kernels PROPERTIES EXCLUDE_FROM_ALL TRUE)
add_dependencies(pka_benchmarks pka_benchmark_kernels)
foreach(optional pka_transfer_kernels pka_python)
  if(TARGET ${optional})
    add_dependencies(pka_benchmarks ${optional})
  endif()
endforeach()

find_package(OpenMP QUIET COMPONENTS CXX)
find_package(OpenCL QUIET)
if(OpenMP_CXX_FOUND AND OpenCL_FOUND)
  add_executable(benchmark_cpu
    cpu/build_times.cpp cpu/compile_times.cpp cpu/host.cpp cpu/library.cpp cpu/main.cpp cpu/open_mp.cpp cpu/peer.cpp cpu/pocl.cpp
    cpu/workloads.cpp)
  target_link_libraries(benchmark_cpu PRIVATE pka_benchmark_harness pka_compiler_driver OpenMP::OpenMP_CXX OpenCL::OpenCL)
  target_link_libraries(benchmark_cpu PRIVATE pka_compile)
  if(TARGET CUDA::nvrtc)
    target_link_libraries(benchmark_cpu PRIVATE CUDA::nvrtc)
    set_source_files_properties(cpu/compile_times.cpp PROPERTIES COMPILE_DEFINITIONS PKA_HAVE_NVRTC)
  endif()
  set_source_files_properties(cpu/open_mp.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
  pka_add_kernels(pka_everyday_kernels SOURCES kernels/everyday.cu OUTPUT "${kernel_folder}/everyday.pka" TARGETS host
                  OPTIONS --check)
  set_target_properties(pka_everyday_kernels PROPERTIES EXCLUDE_FROM_ALL TRUE)
  configure_file(kernels/everyday.cl "${kernel_folder}/everyday.cl" COPYONLY)
  add_dependencies(benchmark_cpu pka_everyday_kernels)
  add_dependencies(pka_benchmarks benchmark_cpu)
else()
  message(STATUS "pka: the CPU benchmarks are left out; they need OpenMP and libOpenCL (ocl-icd-opencl-dev)")
endif()

if(NOT TARGET CUDA::cuda_driver OR NOT CUDAToolkit_NVCC_EXECUTABLE)
  return()
endif()
set(solver "${PROJECT_SOURCE_DIR}/samples/solver")
set(fatbins)
# add_fatbin(<name> <source> <flag for nvcc>...)
macro(add_fatbin name source)
  list(APPEND fatbins "${kernel_folder}/${name}.fatbin")
  add_custom_command(
    OUTPUT "${kernel_folder}/${name}.fatbin"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -fatbin -arch=${PKA_BENCHMARK_CUDA_ARCH} ${ARGN} "${source}"
            -o "${kernel_folder}/${name}.fatbin"
    DEPENDS "${source}"
    VERBATIM)
endmacro()
foreach(name portable instruments everyday)
  add_fatbin(${name} "${CMAKE_CURRENT_SOURCE_DIR}/kernels/${name}.cu")
endforeach()
add_fatbin(everyday_fast "${CMAKE_CURRENT_SOURCE_DIR}/kernels/everyday.cu" --use_fast_math)
add_fatbin(solver "${solver}/solver.cu")
pka_add_kernels(pka_benchmark_everyday_ptx SOURCES kernels/everyday.cu OUTPUT "${kernel_folder}/everyday_ptx.pka" TARGETS sm_70)
pka_add_kernels(pka_benchmark_everyday_fast_ptx SOURCES kernels/everyday.cu OUTPUT "${kernel_folder}/everyday_fast_ptx.pka"
                TARGETS sm_70 OPTIONS --use_fast_math)
pka_add_kernels(pka_benchmark_instruments SOURCES kernels/instruments.cu OUTPUT "${kernel_folder}/instruments.pka" TARGETS sm_70)
set(bundles pka_benchmark_everyday_ptx pka_benchmark_everyday_fast_ptx pka_benchmark_instruments)
set_target_properties(${bundles} PROPERTIES EXCLUDE_FROM_ALL TRUE)

add_executable(benchmark_cuda
  cuda/allocation.cpp cuda/batching.cpp cuda/boxes.cpp cuda/compiler.cpp cuda/gpu.cpp cuda/graphs.cpp
  cuda/kernels.cpp cuda/launches.cpp cuda/main.cpp
  cuda/plain_solver.cpp cuda/runtime_api.cpp cuda/solver.cpp cuda/startup.cpp cuda/threads.cpp cuda/transfers.cpp ${fatbins})
target_link_libraries(benchmark_cuda PRIVATE pka_benchmark_harness heat_solver CUDA::cuda_driver)
add_dependencies(benchmark_cuda ${bundles})
add_executable(first_result_cuda cuda/first_result_cuda.c)
target_link_libraries(first_result_cuda PRIVATE CUDA::cuda_driver)
add_dependencies(pka_benchmarks benchmark_cuda first_result_cuda)

if(PKA_BUILD_COMPILER)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/kernels/runtime_api.cu")
  set(program "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/runtime_api")
  set(flags -O2 -arch=${PKA_BENCHMARK_CUDA_ARCH} "${source}")
  add_custom_command(OUTPUT "${program}_nvcc" "${program}_pka" DEPENDS "${source}" pka_cudart VERBATIM
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" ${flags} -o "${program}_nvcc"
    COMMAND pka::cli cc ${flags} -o "${program}_pka")
  target_sources(benchmark_cuda PRIVATE "${program}_nvcc" "${program}_pka")
endif()
