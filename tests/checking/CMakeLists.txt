# The checks of PKA_CHECK: planted bugs beside their corrected twins, and correct kernels from other suites.
if(NOT TARGET pka_host OR NOT PKA_CAN_BUILD_KERNELS)
  return()
endif()
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(folder "${PROJECT_BINARY_DIR}/tests/checking")

file(GLOB sources CONFIGURE_DEPENDS kernels/*.cu)
# Only the checked image runs. It takes least time beside PTX, and with one instruction set.
pka_add_kernels(pka_checking_kernels SOURCES ${sources} OUTPUT "${folder}/cases.pka" TARGETS sm_70
                OPTIONS --check --host-flag=-mno-avx512f)
add_executable(pka_run_case run_case.cpp)
set_target_properties(pka_run_case PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}")
target_link_libraries(pka_run_case PRIVATE pka_cpp)
target_compile_options(pka_run_case PRIVATE -O0)
add_dependencies(pka_run_case pka_checking_kernels pka_plugins)

function(add_script name script)
  add_test(NAME checking.${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(checking.${name} PROPERTIES TIMEOUT 600)
  set_property(TEST checking.${name} PROPERTY ENVIRONMENT "PKA_COMMAND=$<TARGET_FILE:pka_cli>"
               "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/dialect" ${ARGN})
endfunction()
add_script(cases.vector test_cases.py)
add_script(cases.scalar test_cases.py PKA_HOST_ISA=baseline)
add_script(usage test_usage.py)
add_script(programs test_programs.py PKA_DEVICE=host)

set(dialect "${PROJECT_SOURCE_DIR}/tests/dialect/kernels")
pka_add_kernels(pka_checked_dialect_kernels OUTPUT "${PROJECT_BINARY_DIR}/tests/dialect/checked.pka" TARGETS sm_70
                SOURCES "${dialect}/applications.cu" "${dialect}/cooperation.cu" "${dialect}/language.cu" OPTIONS --check)
pka_add_test_on_devices(checking.dialect DEVICES host host_baseline COMMAND pka_dialect_tests
                        ENVIRONMENT PKA_CHECK=1 DIALECT_BUNDLE=checked)
