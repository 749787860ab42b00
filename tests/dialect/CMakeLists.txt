if(NOT TARGET pka_host)
  return()
endif()

set(sources kernels/applications.cu kernels/cooperation.cu kernels/language.cu kernels/numbers.cu)
set(bundles "${PROJECT_BINARY_DIR}/tests/dialect")
pka_add_kernels(pka_dialect_kernels SOURCES ${sources} OUTPUT "${bundles}/kernels.pka"
                TARGETS host sm_70 spirv64 ${PKA_SIMULATED_AMD_GPUS})
pka_add_kernels(pka_dialect_host_only SOURCES kernels/host_only.cu OUTPUT "${bundles}/host_only.pka" TARGETS host
                OPTIONS --debug)

pka_add_test_program(pka_dialect_tests test_applications.cpp test_cooperation.cpp test_language.cpp test_numbers.cpp)
target_link_libraries(pka_dialect_tests PRIVATE pka_test_support)
add_dependencies(pka_dialect_tests pka_dialect_kernels pka_plugins)
pka_add_test_on_devices(dialect DEVICES host COMMAND pka_dialect_tests LABELS sanitize)
pka_add_test_on_devices(dialect DEVICES pocl intel_cpu cuda COMMAND pka_dialect_tests)
pka_add_test_on_amd_simulator(dialect COMMAND pka_dialect_tests "--test-case-exclude=all extern shared arrays are one")

pka_add_test_program(pka_host_engine_tests test_host_engine.cpp test_host_cgroups.cpp)
target_link_libraries(pka_host_engine_tests PRIVATE pka_host_engine pka_test_files)
add_dependencies(pka_host_engine_tests pka_dialect_host_only)
add_dependencies(pka_scenarios pka_dialect_host_only)
add_test(NAME dialect.host_engine COMMAND pka_host_engine_tests)
set_tests_properties(dialect.host_engine PROPERTIES LABELS sanitize TIMEOUT 300)

if(PKA_SANITIZE)
  return()
endif()

# The same kernels from the compilers of a machine without clang: the C++ compiler, and nvcc.
set(other_targets host)
if(CUDAToolkit_NVCC_EXECUTABLE)
  list(APPEND other_targets sm_75)
  set(other_compiler COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
endif()
pka_add_kernels(pka_dialect_other_kernels SOURCES ${sources} OUTPUT "${bundles}/other_compilers.pka"
                TARGETS ${other_targets} ${other_compiler} OPTIONS --host-compiler "${CMAKE_CXX_COMPILER}")
pka_add_test_on_devices(dialect.other_compilers DEVICES host cuda COMMAND pka_dialect_tests
                        ENVIRONMENT DIALECT_BUNDLE=other_compilers)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(script build cmake images)
  add_test(NAME dialect.${script} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py")
  set_tests_properties(dialect.${script} PROPERTIES ENVIRONMENT "PKA_COMMAND=$<TARGET_FILE:pka_cli>" TIMEOUT 900)
endforeach()
