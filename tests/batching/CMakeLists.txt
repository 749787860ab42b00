# Batched queues. The tests that count the driver's calls need the stand-in, and the others run on any device.
pka_add_test_program(pka_batching_tests behaviour.cpp driver_calls.cpp random_programs.cpp simulated_time.cpp timing.cpp)
target_link_libraries(pka_batching_tests PRIVATE pka_test_support)
add_dependencies(pka_batching_tests pka_plugins pka_test_kernels pka_stand_ins)

set(anywhere COMMAND pka_batching_tests "--test-suite-exclude=driver calls,timing")
set(failed_assert COMMAND pka_batching_tests --no-skip "--test-case=a failed assert*")
set(conformance COMMAND pka_conformance ENVIRONMENT PKA_BATCH=1)
pka_add_test_on_devices(batching DEVICES host cuda ${anywhere})
pka_add_test_on_devices(batching.failed_assert DEVICES cuda ${failed_assert})
pka_add_test_on_devices(batching.conformance DEVICES host cuda ${conformance})
pka_add_test_on_amd_simulator(batching MACHINES gfx942 ${anywhere})
if(cuda13 IN_LIST PKA_STAND_INS)
  set(stand_in ${PKA_STAND_IN_cuda13_ENVIRONMENT})
  pka_add_device_test(batching.stand_in_cuda13 DEVICE cuda COMMAND pka_batching_tests ENVIRONMENT ${stand_in} LABELS sanitize)
  pka_add_device_test(batching.failed_assert.stand_in_cuda13 DEVICE cuda ${failed_assert} ENVIRONMENT ${stand_in}
                      LABELS sanitize)
  pka_add_device_test(batching.small_read.stand_in_cuda13 DEVICE cuda ENVIRONMENT ${stand_in} LABELS sanitize
                      COMMAND pka_batching_tests --no-skip "--test-case=a small read*")
  pka_add_device_test(batching.conformance.stand_in_cuda13 DEVICE cuda ${conformance} ${stand_in})
endif()
