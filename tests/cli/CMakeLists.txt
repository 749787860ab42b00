find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(python "${Python3_EXECUTABLE}" -B)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

pka_add_kernels(pka_run_test_kernels SOURCES run_kernels.cu TARGETS host spirv64 sm_70)
set(variables "PKA_COMMAND=$<TARGET_FILE:pka_cli>" "PKA_DRY_RUN_FOLDER=$<TARGET_FILE_DIR:pka_dry_run>"
              "PKA_RUN_KERNELS=$<TARGET_PROPERTY:pka_run_test_kernels,PKA_BUNDLE>"
              "PKA_HAVE_CLANG=$<BOOL:${PKA_KERNEL_CLANG}>")

# On the host everything runs; elsewhere, the cases that depend on the device.
pka_add_test_on_devices(cli.run DEVICES host
  COMMAND ${python} "${here}/test_run.py" ENVIRONMENT ${variables} LABELS sanitize)
pka_add_test_on_devices(cli.run DEVICES pocl cuda
  COMMAND ${python} "${here}/test_run.py" Launches ENVIRONMENT ${variables})
pka_add_test_on_devices(cli.devices DEVICES host
  COMMAND ${python} "${here}/test_devices.py" ENVIRONMENT ${variables})
pka_add_test_on_devices(cli.devices DEVICES pocl cuda
  COMMAND ${python} "${here}/test_devices.py" OnDevice ENVIRONMENT ${variables})

# The recorded bundle's host object is for x86-64.
set(devices pocl cuda)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND devices host)
endif()
pka_add_test_on_devices(cli.version1 DEVICES ${devices}
  COMMAND ${python} "${here}/test_version1.py" ENVIRONMENT ${variables})

set(topics inspect libraries outputs pack)
# A sanitizer cannot start under a cap on memory.
if(NOT PKA_SANITIZE)
  list(APPEND topics inspect_limits)
endif()
foreach(topic IN LISTS topics)
  add_test(NAME cli.${topic} COMMAND ${python} "${here}/test_${topic}.py")
  set_tests_properties(cli.${topic} PROPERTIES ENVIRONMENT "${variables}")
endforeach()

if(PKA_BUILD_COMPILER)
  foreach(topic options projects)
    pka_add_device_test(cli.cc_${topic} DEVICE host COMMAND ${python} "${here}/test_cc_${topic}.py" ENVIRONMENT ${variables})
  endforeach()
endif()

include("${PROJECT_SOURCE_DIR}/tests/packaging/ConsumerTests.cmake")
pka_add_consumer_test(cli.stubs test_stubs.py)
