# A simulated AMD GPU under AMD's real HIP runtime. See README.md.

# The architectures that a test's kernels need in order to run on every simulated GPU that CI uses.
set(PKA_SIMULATED_AMD_GPUS gfx90a gfx942 gfx1100 CACHE INTERNAL "")

# pka_add_test_on_amd_simulator(<name> [MACHINES <machine>...] COMMAND ... [ENVIRONMENT ...] [LABELS ...])
# Registers <name>.simulated_<machine> for each machine, which by default is each of PKA_SIMULATED_AMD_GPUS. A machine is
# a GPU such as gfx942, or two of them: two_gfx942 cannot reach each other's memory, and linked_gfx942 can.
function(pka_add_test_on_amd_simulator name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "MACHINES;COMMAND;ENVIRONMENT;LABELS")
  if(PKA_SANITIZE)  # A sanitizer's runtime must be the first library in the process, and so must the simulator.
    return()
  elseif(NOT TARGET pka_amd_simulator)
    pka_add_skipped_test(${name}.simulated "the AMD simulator needs ROCm 6's runtime, LLVM 22 and the HIP plugin")
    return()
  endif()
  if(NOT arg_MACHINES)
    set(arg_MACHINES ${PKA_SIMULATED_AMD_GPUS})
  endif()
  list(POP_FRONT arg_COMMAND program)
  if(TARGET "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  foreach(machine IN LISTS arg_MACHINES)
    string(REGEX REPLACE "^two_(.*)" "\\1,\\1" gpus ${machine})
    string(REGEX REPLACE "^linked_(.*)" "--linked;\\1,\\1" gpus ${gpus})
    pka_add_device_test(${name}.simulated_${machine} DEVICE hip ENVIRONMENT OCL_ICD_VENDORS=/nonexistent ${arg_ENVIRONMENT}
      COMMAND "${PROJECT_BINARY_DIR}/tests/on_amd_simulator" ${gpus} "${program}" ${arg_COMMAND} LABELS ${arg_LABELS})
  endforeach()
endfunction()

set(rocm "${PKA_DEPS}/hip6")
set(llvm_prefixes /usr/lib/llvm-22 "${PKA_DEPS}/llvm")
find_library(PKA_SIMULATOR_LLVM LLVM-22 HINTS ${llvm_prefixes} PATH_SUFFIXES lib)
find_path(PKA_SIMULATOR_LLVM_HEADERS llvm-c/Disassembler.h HINTS ${llvm_prefixes} PATH_SUFFIXES include)
if(EXISTS "${rocm}/lib/libamdhip64.so.6" AND PKA_SIMULATOR_LLVM AND PKA_SIMULATOR_LLVM_HEADERS AND TARGET pka_hip
   AND PKA_KERNEL_CLANG AND NOT PKA_SANITIZE)
  include(Library.cmake)
  add_subdirectory(tests)
endif()

pka_add_test_on_amd_simulator(check COMMAND pka_cli check hip)
pka_add_test_on_amd_simulator(check MACHINES two_gfx942 linked_gfx90a COMMAND pka_cli check hip)
# The default bundle has an image for these too.
pka_add_test_on_amd_simulator(check MACHINES gfx908 gfx1030 gfx1200 COMMAND pka_cli check hip)
