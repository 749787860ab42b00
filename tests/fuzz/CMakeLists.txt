add_library(pka_fuzz_targets STATIC targets.cpp)
target_include_directories(pka_fuzz_targets PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(pka_fuzz_targets PUBLIC pka_image)
target_compile_options(pka_fuzz_targets PRIVATE -O0)

pka_add_test_program(pka_fuzz_replay replay.cpp)
target_link_libraries(pka_fuzz_replay PRIVATE pka_fuzz_targets pka_test_files)
add_dependencies(pka_fuzz_replay pka_test_images)
add_test(NAME fuzz.replay COMMAND pka_fuzz_replay)
set_tests_properties(fuzz.replay PROPERTIES LABELS "${PKA_ASAN_ONLY}")

# ./run configures such a build.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(pka_fuzzer fuzzer.cpp)
  target_link_libraries(pka_fuzzer PRIVATE pka_fuzz_targets)
  target_link_options(pka_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
