# The simulator's own tests.
set(gpus gfx908 gfx1030 gfx1200 ${PKA_SIMULATED_AMD_GPUS})
set(source "${CMAKE_CURRENT_SOURCE_DIR}/kernels.c")
foreach(gpu IN LISTS gpus)
  add_custom_command(OUTPUT ${gpu}.hsaco DEPENDS "${source}" VERBATIM
    COMMAND "${PKA_KERNEL_CLANG}" --target=amdgcn-amd-amdhsa -mcpu=${gpu} -mcode-object-version=5 -nogpulib
            -ffreestanding -nostdlib -O2 "${source}" -o ${gpu}.hsaco)
  list(APPEND images ${gpu}.hsaco)
endforeach()
add_custom_command(OUTPUT kernels.pka DEPENDS ${images} COMMAND pka_cli pack -o kernels.pka ${images} VERBATIM)

pka_add_test_program(pka_amd_simulator_tests test_simulator.cpp kernels.pka)
target_link_libraries(pka_amd_simulator_tests PRIVATE pka_test_support)
add_dependencies(pka_amd_simulator_tests pka_amd_simulator pka_plugins)
pka_add_test_on_amd_simulator(amd_simulator MACHINES ${gpus} COMMAND pka_amd_simulator_tests "--test-suite=sound kernels")

function(expect_abort case message)
  # Under a shell, an abort is an exit status, which CTest ignores in favour of the message.
  pka_add_test_on_amd_simulator(amd_simulator.${case} MACHINES gfx1100
    COMMAND sh -c "ulimit -c 0 && \"$0\" $1 || echo \"status $?\""
            $<TARGET_FILE:pka_amd_simulator_tests> --test-case=${case})
  set_tests_properties(amd_simulator.${case}.simulated_gfx1100 PROPERTIES PASS_REGULAR_EXPRESSION "${message}.*status 134")
endfunction()
expect_abort(trap HSA_STATUS_ERROR_EXCEPTION)
expect_abort(bad_address "Memory access fault by GPU node-1 .* on address 0x12345000")
expect_abort(unknown_instruction "unknown instruction s_setkill 1 on gfx1100")
expect_abort(past_shared_memory "address 4000 is outside the 512 bytes of the block's shared memory")
