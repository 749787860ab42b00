# libpka_compile and pka.compile.
if(NOT TARGET pka_compiler)
  pka_add_skipped_test(compile "this pka is built without its compiler")
  return()
endif()

pka_add_test_program(pka_compile_tests test_c_and_cpp.cpp)
target_link_libraries(pka_compile_tests PRIVATE pka_compile pka_cpp)
add_dependencies(pka_compile_tests pka_plugins pka_compiler_files)
pka_add_test_on_devices(compile.c_and_cpp DEVICES host cuda COMMAND pka_compile_tests
  ENVIRONMENT "PKA_COMPILE_CACHE=${CMAKE_CURRENT_BINARY_DIR}")

if(NOT TARGET pka_python)
  return()
endif()
get_target_property(python Python::Interpreter LOCATION)
set(unittest COMMAND "${python}" -B -m unittest)
set(environment ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${CMAKE_CURRENT_SOURCE_DIR}")
pka_add_test_on_devices(compile.sources ${unittest} test_sources.OnAnyDevice ${environment})
pka_add_test_on_amd_simulator(compile.sources ${unittest} test_sources.OnAnyDevice ${environment})
pka_add_device_test(compile.arguments DEVICE host ${unittest} test_sources.Arguments ${environment})
foreach(topic cache host_program)
  pka_add_device_test(compile.${topic} DEVICE host ${unittest} test_${topic} ${environment})
endforeach()
