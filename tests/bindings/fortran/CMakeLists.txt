if(NOT TARGET pka_fortran)
  return()
endif()
include("${PROJECT_SOURCE_DIR}/tests/packaging/ConsumerTests.cmake")

set(bundle "${PROJECT_BINARY_DIR}/tests/fortran.pka")
pka_add_kernels(pka_fortran_kernels SOURCES kernels.cu OUTPUT "${bundle}" TARGETS host sm_70 spirv64)

set(sources testing.f90 device_tests.f90 memory_tests.f90 launch_tests.f90 array_tests.f90 integer_tests.f90 main.f90)
add_executable(pka_fortran_test ${sources})
target_link_libraries(pka_fortran_test PRIVATE pka::fortran)
target_compile_options(pka_fortran_test PRIVATE -O0)
set_target_properties(pka_fortran_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_dependencies(pka_fortran_test pka_fortran_kernels pka_plugins)
pka_add_test_on_devices(fortran.api COMMAND pka_fortran_test "${bundle}")

pka_add_consumer_test(fortran.drift test_drift.py)
pka_add_consumer_test(fortran.compilers test_compilers.py)
pka_add_consumer_test(fortran.refusals test_refusals.py)
