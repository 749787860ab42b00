add_library(pka_reliability_support STATIC calls.cpp child.cpp world.cpp)
target_link_libraries(pka_reliability_support PUBLIC pka_test_support ${CMAKE_DL_LIBS})

pka_add_test_program(pka_reliability
  growth.cpp held_order.cpp lifetimes.cpp misuse.cpp model.cpp soak.cpp threads.cpp)
# These tests fork, so their program itself must never use pka.
pka_add_test_program(pka_faults
  allocations.cpp driver_faults.cpp first_launches.cpp host_faults.cpp log.cpp lost_device.cpp processes.cpp
  workload.cpp)
set_target_properties(pka_faults PROPERTIES ENABLE_EXPORTS ON)
add_library(pka_compiler_part MODULE compiler_part.cpp)
set_target_properties(pka_compiler_part PROPERTIES OUTPUT_NAME LLVM_stand_in
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_dependencies(pka_faults pka_compiler_part)
foreach(program pka_reliability pka_faults)
  target_link_libraries(${program} PRIVATE pka_reliability_support)
  add_dependencies(${program} pka_plugins pka_test_kernels)
endforeach()

add_executable(pka_reload reload.c)
target_include_directories(pka_reload PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(pka_reload PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(pka_reload PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
set(reload pka_reload $<TARGET_FILE:pka> "${PROJECT_BINARY_DIR}/tests/kernels/tiny.pka")
set(not_long --test-suite-exclude=soak,growth)

pka_add_test_on_devices(reliability DEVICES host COMMAND pka_reliability ${not_long} LABELS sanitize)
pka_add_test_on_devices(reliability DEVICES cuda COMMAND pka_reliability ${not_long})
pka_add_test_on_devices(reliability DEVICES pocl COMMAND pka_reliability --test-suite=model,threads,lifetimes
  LABELS sanitize)
pka_add_test_on_amd_simulator(model MACHINES gfx942 COMMAND pka_reliability --test-suite=model)
# Both make pka wait or record events in the middle of a call.
pka_add_test_on_devices(model_blocking DEVICES host COMMAND pka_reliability --test-suite=model
  --source-file-exclude=*held_order.cpp  # a launch would wait for the host function that the test has blocked
  ENVIRONMENT PKA_LAUNCH_BLOCKING=1)
pka_add_test_on_devices(model_traced DEVICES host COMMAND pka_reliability --test-suite=model
  ENVIRONMENT PKA_TRACE=summary)
pka_add_test_on_devices(growth COMMAND pka_reliability --test-suite=growth)
pka_add_test_on_devices(soak DEVICES host pocl COMMAND pka_reliability --test-suite=soak)
pka_add_test_on_devices(soak DEVICES cuda COMMAND pka_reliability --test-suite=soak ENVIRONMENT PKA_TEST_FULL_SIZE=1)
pka_add_test_on_devices(reload COMMAND ${reload})
pka_add_test_on_devices(faults DEVICES host COMMAND pka_faults "--test-suite=processes,host faults,lost host"
  LABELS sanitize)
pka_add_test_on_devices(faults DEVICES pocl COMMAND pka_faults "--test-suite=processes,first launches")
# Each round builds modules, which takes PoCL long.
pka_add_test_on_devices(misuse DEVICES pocl COMMAND pka_reliability --test-suite=misuse LABELS slow)
pka_add_test_on_devices(allocations DEVICES pocl COMMAND pka_faults "--test-case=each allocation of a whole*" LABELS slow)
pka_add_test_on_devices(faults DEVICES cuda COMMAND pka_faults "--test-suite=processes,lost device")

# An injected loss leaves a stand-in's threads in the middle of their copies, which is a race that no real fault has.
# Under a sanitizer the long sweeps are dear. HIP leaves some to CUDA, whose code it shares, and ThreadSanitizer sees
# allocations fail on the host alone.
if(PKA_SANITIZE)
  set(cuda13_filter "--test-case-exclude=the device is lost at each*")
  set(start_sweeps "*process's start*,*first calls in a process*")
  if(PKA_SANITIZE MATCHES "thread")
    string(APPEND cuda13_filter ",${start_sweeps},each allocation*")
  endif()
  set(hip6_filter "${cuda13_filter},${start_sweeps},*runs out of memory in turn")
endif()
foreach(name IN ITEMS cuda13 hip6)
  if(name IN_LIST PKA_STAND_INS)
    set(setup DEVICE ${PKA_STAND_IN_${name}_DEVICE} ENVIRONMENT ${PKA_STAND_IN_${name}_ENVIRONMENT})
    pka_add_device_test(faults.stand_in_${name} ${setup} LABELS sanitize
      COMMAND pka_faults "--test-suite-exclude=lost host,first launches" ${${name}_filter})
    pka_add_device_test(reliability.stand_in_${name} ${setup} LABELS sanitize
      COMMAND pka_reliability ${not_long})
    pka_add_device_test(growth.stand_in_${name} ${setup} COMMAND pka_reliability --test-suite=growth)
    pka_add_device_test(soak.stand_in_${name} ${setup} COMMAND pka_reliability --test-suite=soak)
  endif()
endforeach()
