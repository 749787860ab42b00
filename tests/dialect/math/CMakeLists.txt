set(bundles "${PROJECT_BINARY_DIR}/tests/dialect")

# The kernels that need no double are a bundle of their own, which a device without double can load.
set(types float double)
set(selections WITHOUT_DOUBLE WITH_DOUBLE)
foreach(type selection IN ZIP_LISTS types selections)
  pka_add_kernels(pka_math_${type} SOURCES math.cu DEFINES ${selection} OUTPUT "${bundles}/math_${type}.pka"
                  TARGETS ${cpus} sm_70 sm_90 spirv64 gfx942)
  if(CUDAToolkit_NVCC_EXECUTABLE)
    pka_add_kernels(pka_math_nvcc_${type} SOURCES math.cu DEFINES ${selection} TARGETS sm_80
                    OUTPUT "${bundles}/math_nvcc_${type}.pka" COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  endif()
endforeach()

add_library(pka_math_rows STATIC rows.cpp)
target_link_libraries(pka_math_rows PUBLIC pka_test_files pka_support)

pka_add_test_program(pka_math_tests test_math.cpp)
target_link_libraries(pka_math_tests PRIVATE pka_math_rows pka_test_support)
# It checks millions of results.
target_compile_options(pka_math_tests PRIVATE -O2)
add_dependencies(pka_math_tests pka_math_float pka_math_double pka_plugins)
pka_add_test_on_devices(dialect.math DEVICES host host_avx2 host_baseline pocl intel_cpu cuda COMMAND pka_math_tests)
pka_add_test_on_amd_simulator(dialect.math MACHINES gfx942 COMMAND pka_math_tests)
if(CUDAToolkit_NVCC_EXECUTABLE)
  # Shows that the references and bounds are CUDA's.
  pka_add_test_on_devices(dialect.math.nvcc DEVICES cuda COMMAND pka_math_tests ENVIRONMENT MATH_BUNDLE=math_nvcc)
endif()

add_executable(pka_list_math_functions list_functions.cpp)
target_link_libraries(pka_list_math_functions PRIVATE pka_math_rows)
add_test(NAME dialect.math.manual COMMAND pka_list_math_functions "${PROJECT_SOURCE_DIR}/docs/math.md")

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME dialect.math.instructions COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_instructions.py")
set_tests_properties(dialect.math.instructions PROPERTIES TIMEOUT 600
                     ENVIRONMENT "PKA_COMMAND=$<TARGET_FILE:pka_cli>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/..")
