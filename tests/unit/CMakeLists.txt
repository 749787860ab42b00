# The images lie beside the programs that read them, so that a build folder can be carried to another machine.
add_custom_target(pka_test_images
  COMMAND ${CMAKE_COMMAND} -E copy_directory data "${PROJECT_BINARY_DIR}/tests/images"
  COMMAND ${CMAKE_COMMAND} -E copy_directory fuzz/corpus "${PROJECT_BINARY_DIR}/tests/images/corpus"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests")

find_package(ZLIB REQUIRED)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pka_add_test_program(pka_image_tests
  argument_maps.cpp bundles.cpp containers.cpp early_start.cpp indices.cpp libraries.cpp names.cpp ptx.cpp readers.cpp
  selection.cpp source_types.cpp)
target_link_libraries(pka_image_tests PRIVATE pka_image pka_test_files ZLIB::ZLIB PkgConfig::lz4)
add_dependencies(pka_image_tests pka_test_images)
add_test(NAME unit.images COMMAND pka_image_tests)
set_tests_properties(unit.images PROPERTIES LABELS "${PKA_ASAN_ONLY}")

pka_add_test_program(pka_host_copy_tests host_copy.cpp)
target_link_libraries(pka_host_copy_tests PRIVATE pka_support)
add_test(NAME unit.host_copy COMMAND pka_host_copy_tests)
set_tests_properties(unit.host_copy PROPERTIES LABELS "${PKA_ASAN_ONLY}")
