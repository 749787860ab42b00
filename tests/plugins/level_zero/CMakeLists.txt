# The Level Zero plugin under the real loaders, with the stand-in as their driver.
if(NOT TARGET pka_level_zero_stand_in)
  return()
endif()
set(loader_folder "${PKA_DEPS}/runtime/lib")
find_library(PKA_LEVEL_ZERO_SYSTEM_LOADER ze_loader)
if(NOT PKA_HAVE_POCL OR NOT PKA_KERNEL_CLANG OR NOT PKA_LEVEL_ZERO_SYSTEM_LOADER
   OR NOT EXISTS "${loader_folder}/libze_validation_layer.so.1")
  pka_add_skipped_test(level_zero "it needs clang-22, and PoCL and level-zero in ${PKA_DEPS}")
  return()
endif()

set(indirect "${PROJECT_BINARY_DIR}/tests/indirect.spv")
add_custom_command(OUTPUT "${indirect}" DEPENDS indirect.cl VERBATIM
  COMMAND "${PKA_KERNEL_CLANG}" --target=spirv64 -O2 -c "${CMAKE_CURRENT_SOURCE_DIR}/indirect.cl" -o "${indirect}")
configure_file("${PROJECT_SOURCE_DIR}/tests/data/saxpy_pvc.zebin" "${PROJECT_BINARY_DIR}/tests/saxpy_pvc.zebin" COPYONLY)

add_library(pka_level_zero_raw STATIC raw.cpp "${indirect}")
target_link_libraries(pka_level_zero_raw PUBLIC pka_support "${PKA_LEVEL_ZERO_SYSTEM_LOADER}" Threads::Threads)
target_include_directories(pka_level_zero_raw SYSTEM PUBLIC "${PKA_LEVEL_ZERO_INCLUDE_DIR}")
target_compile_options(pka_level_zero_raw PUBLIC -O0)
add_dependencies(pka_level_zero_raw pka_level_zero pka_level_zero_stand_in)

add_executable(pka_level_zero_misuse misuse.cpp)
target_link_libraries(pka_level_zero_misuse PRIVATE pka_level_zero_raw)
set_target_properties(pka_level_zero_misuse PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

set(environment ${PKA_POCL_ENVIRONMENT} "STAND_IN_LIBRARY=$<TARGET_FILE:pka_level_zero_stand_in>"
                "LEVEL_ZERO_LOADER_FOLDER=${loader_folder}" "PKA_BUILD=${PROJECT_BINARY_DIR}" PYTHONDONTWRITEBYTECODE=1)
set(checked "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/run_checked.py")

pka_add_device_test(level_zero.stand_in DEVICE level_zero ENVIRONMENT ${environment}
  COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/test_stand_in.py")

pka_add_test_program(pka_level_zero_tests plugin_test.cpp)
target_link_libraries(pka_level_zero_tests PRIVATE pka_test_support pka_level_zero_raw ${CMAKE_DL_LIBS})
pka_add_device_test(level_zero.loaders DEVICE level_zero ENVIRONMENT ${environment}
  COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/test_loaders.py")
foreach(pose old new)
  pka_add_device_test(conformance.level_zero_${pose} DEVICE level_zero ENVIRONMENT ${environment}
    COMMAND ${checked} ${pose} "${PROJECT_BINARY_DIR}/tests/pka_conformance")
endforeach()
foreach(pose old middle new)
  pka_add_device_test(level_zero.plugin_${pose} DEVICE level_zero ENVIRONMENT ${environment} STAND_IN_MIGRATES=1
    COMMAND ${checked} ${pose} $<TARGET_FILE:pka_level_zero_tests>)
endforeach()
set_tests_properties(conformance.level_zero_old PROPERTIES LABELS "${PKA_ASAN_ONLY}")

# Under the system's loader, and on the old driver, whose queues do the most with events.
set(on_old DEVICE level_zero ENVIRONMENT ${environment} STAND_IN_LEVEL_ZERO=old
           "ZE_ENABLE_ALT_DRIVERS=$<TARGET_FILE:pka_level_zero_stand_in>")
pka_add_device_test(reliability.level_zero_old ${on_old} LABELS sanitize
  COMMAND pka_reliability --test-suite=threads,lifetimes)
pka_add_device_test(growth.level_zero_old ${on_old} COMMAND pka_reliability --test-suite=growth)
pka_add_device_test(faults.level_zero_old ${on_old} LABELS slow
  COMMAND pka_faults "--test-case=each driver call of a whole workload fails*")
pka_add_device_test(failed_waits.level_zero_old ${on_old} COMMAND pka_faults "--test-case=a call that waits is done*")
# The validation layer is the first thing to go at exit.
pka_add_device_test(processes.level_zero_new ${on_old} STAND_IN_LEVEL_ZERO=new "LD_LIBRARY_PATH=${loader_folder}"
  ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1 COMMAND pka_faults --test-suite=processes)
# Only the new driver has cooperative launches.
if(PKA_BUILD_COMPILER AND NOT PKA_SANITIZE)
  pka_add_device_test(level_zero.abandoned_grid ${on_old} STAND_IN_LEVEL_ZERO=new
    COMMAND "${PROJECT_BINARY_DIR}/tests/cuda_programs/failures" assertion_in_grid_of_one)
endif()
