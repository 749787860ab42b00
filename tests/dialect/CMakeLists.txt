if(NOT TARGET pka_host)
  return()
endif()

# tests/aarch64 runs these bundles too.
set(cpus host)
if(NOT PKA_SANITIZE)
  list(APPEND cpus aarch64)
endif()
set(sources kernels/applications.cu kernels/cooperation.cu kernels/language.cu)
set(bundles "${PROJECT_BINARY_DIR}/tests/dialect")
pka_add_kernels(pka_dialect_kernels SOURCES ${sources} OUTPUT "${bundles}/kernels.pka"
                TARGETS ${cpus} sm_70 spirv64 ${PKA_SIMULATED_AMD_GPUS})
pka_add_kernels(pka_dialect_host_only SOURCES kernels/host_only.cu OUTPUT "${bundles}/host_only.pka" TARGETS ${cpus}
                OPTIONS --debug)
pka_add_kernels(pka_dialect_vectors SOURCES kernels/vectors.cu OUTPUT "${bundles}/vectors.pka" TARGETS ${cpus})
pka_add_kernels(pka_dialect_indices SOURCES kernels/indices.cu OUTPUT "${bundles}/indices.pka" TARGETS ${cpus})

pka_add_test_program(pka_dialect_tests test_applications.cpp test_cooperation.cpp test_language.cpp)
target_link_libraries(pka_dialect_tests PRIVATE pka_test_support)
add_dependencies(pka_dialect_tests pka_dialect_kernels pka_plugins)
pka_add_test_on_devices(dialect DEVICES host COMMAND pka_dialect_tests LABELS sanitize)
pka_add_test_on_devices(dialect DEVICES host_avx2 host_baseline pocl intel_cpu cuda COMMAND pka_dialect_tests)
pka_add_test_on_amd_simulator(dialect COMMAND pka_dialect_tests)
pka_add_test_on_amd_simulator(dialect MACHINES two_gfx942 COMMAND pka_dialect_tests ENVIRONMENT PKA_DEVICE=hip:1)

pka_add_test_program(pka_host_engine_tests test_host_engine.cpp test_host_cgroups.cpp test_host_vectors.cpp)
target_link_libraries(pka_host_engine_tests PRIVATE pka_host_engine pka_test_files)
add_dependencies(pka_host_engine_tests pka_dialect_host_only pka_dialect_vectors pka_dialect_indices)
add_dependencies(pka_scenarios pka_dialect_host_only)
add_test(NAME dialect.host_engine COMMAND pka_host_engine_tests)
set_tests_properties(dialect.host_engine PROPERTIES LABELS sanitize TIMEOUT 300 ENVIRONMENT "${PKA_SANITIZER_ENVIRONMENT}")

if(PKA_SANITIZE)
  return()
endif()

add_subdirectory(math)

# nvcc's build of the same kernels shows that the tests want the right answers.
if(CUDAToolkit_NVCC_EXECUTABLE)
  pka_add_kernels(pka_dialect_nvcc_kernels SOURCES ${sources} OUTPUT "${bundles}/nvcc.pka" TARGETS sm_75
                  COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  pka_add_test_on_devices(dialect.nvcc DEVICES cuda COMMAND pka_dialect_tests ENVIRONMENT DIALECT_BUNDLE=nvcc)
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
include(Cases.cmake)

pka_add_kernels(pka_dialect_output SOURCES kernels/output.cu OUTPUT "${bundles}/output.pka"
                TARGETS host sm_70 spirv64 ${PKA_SIMULATED_AMD_GPUS})
set(run_output COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_output.py"
               ENVIRONMENT "PKA_COMMAND=$<TARGET_FILE:pka_cli>")
pka_add_test_on_devices(dialect.output DEVICES host pocl intel_cpu cuda ${run_output})
pka_add_test_on_amd_simulator(dialect.output ${run_output})

foreach(script build cmake host_target images inline_ptx instructions prelude refusals sources)
  add_test(NAME dialect.${script} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py")
  set_tests_properties(dialect.${script} PROPERTIES ENVIRONMENT "PKA_COMMAND=$<TARGET_FILE:pka_cli>" TIMEOUT 900)
endforeach()
set(test_spirv ENVIRONMENT "PKA_COMMAND=$<TARGET_FILE:pka_cli>"
               COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_spirv.py")
pka_add_test_on_devices(dialect.spirv.reports DEVICES pocl intel_cpu ${test_spirv} Reports)
pka_add_test_on_devices(dialect.spirv.local_variables DEVICES pocl ${test_spirv} LocalVariables)
add_test(NAME dialect.spirv.building COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_spirv.py" Building)
set_tests_properties(dialect.spirv.building PROPERTIES ENVIRONMENT "PKA_COMMAND=$<TARGET_FILE:pka_cli>" TIMEOUT 300)
