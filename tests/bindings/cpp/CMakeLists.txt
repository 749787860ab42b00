add_test(NAME cpp.drift COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_drift.py")
set_tests_properties(cpp.drift PROPERTIES ENVIRONMENT "PYTHONPATH=${drift_path}")

pka_add_test_program(pka_cpp_tests launches.cpp objects.cpp)
target_link_libraries(pka_cpp_tests PRIVATE pka_cpp pka_test_files)
add_dependencies(pka_cpp_tests pka_plugins pka_test_kernels)
pka_add_test_on_devices(cpp DEVICES host cuda COMMAND pka_cpp_tests LABELS sanitize)
pka_add_test_on_devices(cpp DEVICES pocl COMMAND pka_cpp_tests)
