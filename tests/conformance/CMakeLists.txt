# The one suite that every backend must pass. It sees the public C API alone, and tests the device in PKA_DEVICE.
pka_add_test_program(pka_conformance
  argument_types.cpp
  arguments.cpp basics.cpp between_devices.cpp boxes.cpp buffers.cpp devices.cpp events.cpp graphs.cpp held_work.cpp images.cpp
  interop.cpp kernel_limits.cpp launch_handles.cpp launches.cpp libraries.cpp modules.cpp names.cpp queues.cpp
  graph_branches.cpp graph_updates.cpp random_graphs.cpp
  reuse.cpp spirv_drivers.cpp transfers.cpp wrap_up.cpp)
pka_add_test_program(pka_scenarios host_scenarios.cpp scenarios.cpp trace_scenarios.cpp)
foreach(program pka_conformance pka_scenarios)
  target_link_libraries(${program} PRIVATE pka_test_support)
  add_dependencies(${program} pka_plugins pka_test_kernels)
endforeach()

pka_add_test_on_devices(conformance DEVICES host COMMAND pka_conformance LABELS sanitize)
pka_add_test_on_devices(conformance DEVICES pocl COMMAND pka_conformance LABELS ${PKA_ASAN_ONLY})
pka_add_test_on_devices(conformance DEVICES intel_cpu COMMAND pka_conformance)
pka_add_test_on_devices(conformance DEVICES cuda COMMAND pka_conformance ENVIRONMENT PKA_TEST_FULL_SIZE=1)
pka_add_test_on_amd_simulator(conformance MACHINES ${PKA_SIMULATED_AMD_GPUS} two_gfx942 linked_gfx90a
                              COMMAND pka_conformance)
find_program(PKA_COMPUTE_SANITIZER compute-sanitizer HINTS ${CUDAToolkit_BIN_DIR})
if(PKA_COMPUTE_SANITIZER AND NOT PKA_SANITIZE)
  # The tests make the driver refuse calls on purpose.
  pka_add_test_on_devices(compute_sanitizer DEVICES cuda LABELS slow
    COMMAND "${PKA_COMPUTE_SANITIZER}" --report-api-errors no --error-exitcode 1 $<TARGET_FILE:pka_conformance>)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(environment_devices host pocl cuda)
set(trace_devices host pocl cuda)
set(perfetto_devices host)
set(trace_files_devices host cuda)
set(cores_devices host cuda)
set(host_limits_devices host)
foreach(topic cores environment host_limits perfetto trace trace_files)
  set(script COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py"
             ENVIRONMENT "PKA_SCENARIOS=$<TARGET_FILE:pka_scenarios>")
  pka_add_test_on_devices(${topic} DEVICES ${${topic}_devices} ${script})
  if(cuda13 IN_LIST PKA_STAND_INS AND topic MATCHES "^(cores|environment|trace)$")
    pka_add_device_test(${topic}.stand_in_cuda13 DEVICE cuda ${script} ${PKA_STAND_IN_cuda13_ENVIRONMENT})
  endif()
endforeach()
