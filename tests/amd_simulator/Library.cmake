# Builds the library that is preloaded into a program, and the script that does so.
add_library(pka_amd_simulator MODULE
  machine.cpp
  driver/events.cpp driver/interposers.cpp driver/ioctls.cpp driver/memory.cpp driver/queues.cpp driver/topology.cpp
  processor/compute_packets.cpp processor/copy_packets.cpp processor/grid.cpp processor/launch.cpp
  instructions/addressing.cpp instructions/arithmetic.cpp instructions/atomics.cpp instructions/bit_operations.cpp
  instructions/calculation.cpp instructions/comparisons.cpp instructions/control.cpp instructions/conversions.cpp
  instructions/decoder.cpp instructions/disassembler.cpp instructions/hardware_state.cpp
  instructions/integer_operations.cpp instructions/lane_exchange.cpp instructions/lane_pattern.cpp
  instructions/memory_access.cpp instructions/operand.cpp instructions/operations.cpp instructions/real_operations.cpp
  instructions/syntax.cpp)
set_target_properties(pka_amd_simulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
target_link_libraries(pka_amd_simulator PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(pka_amd_simulator PRIVATE "LINKER:--no-undefined")
target_compile_options(pka_amd_simulator PRIVATE -ffp-contract=off)
set_source_files_properties(instructions/calculation.cpp PROPERTIES COMPILE_OPTIONS -O3)

# <linux/kfd_ioctl.h> includes <drm/drm.h>, which Debian does not have under that name.
file(CONFIGURE OUTPUT include/drm/drm.h CONTENT "#include <libdrm/drm.h>\n")
target_include_directories(pka_amd_simulator PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_include_directories(pka_amd_simulator SYSTEM PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}/include" "${rocm}/include" "${rocm}/include/libdrm" "${PKA_SIMULATOR_LLVM_HEADERS}")

# The runtime counts the entries of a folder to learn how many processors there are: the CPU, and each GPU.
set(max_gpus 4)
foreach(gpus RANGE 1 ${max_gpus})
  foreach(node RANGE ${gpus})
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/nodes/${gpus}/${node}")
  endforeach()
endforeach()
target_compile_definitions(pka_amd_simulator PRIVATE AMD_SIMULATOR_MAX_GPUS=${max_gpus}
  AMD_SIMULATOR_NODES="${CMAKE_CURRENT_BINARY_DIR}/nodes" AMD_SIMULATOR_LLVM="${PKA_SIMULATOR_LLVM}")

configure_file(on_amd_simulator.in "${PROJECT_BINARY_DIR}/tests/on_amd_simulator" @ONLY
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
