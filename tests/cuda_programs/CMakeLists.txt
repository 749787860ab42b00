# CUDA programs of our own, one for each feature of the runtime API.

# Runs a program on the host, PoCL, the simulated AMD GPU and an NVIDIA GPU.
function(add_runs name)
  pka_add_test_on_devices(cuda_programs.${name} DEVICES host COMMAND ${ARGN} LABELS sanitize)
  pka_add_test_on_devices(cuda_programs.${name} DEVICES pocl cuda COMMAND ${ARGN})
  pka_add_test_on_amd_simulator(cuda_programs.${name} MACHINES gfx942 COMMAND ${ARGN})
endfunction()

add_custom_target(pka_cuda_programs)

# These have no kernels, so the project's own compiler builds them.
foreach(name copies devices memory host_types per_thread streams two_devices)
  add_executable(pka_cuda_${name} ${name}.cpp)
  target_link_libraries(pka_cuda_${name} PRIVATE pka_cudart Threads::Threads)
  target_compile_options(pka_cuda_${name} PRIVATE -O0 $<$<BOOL:${PKA_SANITIZE}>:-fno-sanitize=enum>)
  set_target_properties(pka_cuda_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY .)
  add_dependencies(pka_cuda_${name} pka_plugins)
  add_dependencies(pka_cuda_programs pka_cuda_${name})
  if(NOT name STREQUAL "two_devices")
    add_runs(${name} pka_cuda_${name})
  endif()
endforeach()
pka_add_test_on_devices(cuda_programs.two_devices DEVICES pocl COMMAND pka_cuda_two_devices)
pka_add_test_on_amd_simulator(cuda_programs.two_devices MACHINES linked_gfx942 COMMAND pka_cuda_two_devices)
