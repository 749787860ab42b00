# The dialect's tests as one program for AArch64, which runs under qemu-user. It loads the very bundles that the tests of
# the native build load, which hold images for both architectures.
cmake_path(GET PKA_KERNEL_TOOL PARENT_PATH native_bin)
file(CREATE_LINK "${native_bin}/../tests/dialect" "${PROJECT_BINARY_DIR}/tests/dialect" SYMBOLIC)

set(sources test_applications.cpp test_cases.cpp test_cooperation.cpp test_host_engine.cpp test_host_vectors.cpp
            test_language.cpp math/rows.cpp math/test_math.cpp)
list(TRANSFORM sources PREPEND ../dialect/)
pka_add_test_program(pka_aarch64_tests ${sources})
target_link_libraries(pka_aarch64_tests PRIVATE pka_test_support pka_host_engine)
add_dependencies(pka_aarch64_tests pka_host)

# Without optimisation, most of this build's time would go to the standard library's headers.
foreach(target pka_core pka_image pka_host_engine pka_aarch64_tests)
  target_precompile_headers(${target} PRIVATE <algorithm> <atomic> <chrono> <condition_variable> <functional> <map> <memory>
                            <mutex> <optional> <span> <sstream> <string> <thread> <unordered_map> <vector>)
endforeach()

# add_emulated_test(<name> <qemu's name of the CPU> <source files> [<variable>=<value>...])
function(add_emulated_test name cpu files)
  add_test(NAME ${name} COMMAND pka_aarch64_tests "--source-file=${files}")
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 "
                       ENVIRONMENT "QEMU_CPU=${cpu};PKA_DEVICE=host;${ARGN}")
endfunction()

# Graviton2's core is the oldest that gets vector code. The Cortex-A72 gets scalar code, and traps on anything newer.
foreach(cpu neoverse-n1 cortex-a72)
  add_emulated_test(dialect.${cpu} ${cpu} "*applications.cpp,*cooperation.cpp,*language.cpp")
  add_emulated_test(cases.${cpu} ${cpu} "*cases.cpp")
  add_emulated_test(random_kernels.${cpu} ${cpu} "*cases.cpp" DIALECT_CASES=dialect/random)
  add_emulated_test(math.${cpu} ${cpu} "*math.cpp" MATH_SAMPLES=64)
endforeach()
add_emulated_test(host_engine neoverse-n1 "*host_engine.cpp,*host_vectors.cpp")
