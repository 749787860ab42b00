find_package(doctest 2.4 REQUIRED)

add_library(pka_test_main STATIC doctest_main.cpp)
target_link_libraries(pka_test_main PUBLIC doctest::doctest Threads::Threads)
target_include_directories(pka_test_main PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(pka_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Tests spend their time in the library, so optimising them only slows the build.
target_compile_options(pka_test_main PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-O0>)

# A doctest program in <build>/tests. It is not registered with CTest, because some run once for each device.
function(pka_add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pka_test_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endfunction()

include(DeviceTests.cmake)

add_library(pka_test_files STATIC bytes.cpp files.cpp standard_output.cpp usage.cpp)
target_include_directories(pka_test_files PUBLIC "${PROJECT_SOURCE_DIR}/tests")

# Checks and owning handles over the public C API.
add_library(pka_test_support STATIC checks.cpp machine.cpp objects.cpp stand_in.cpp work.cpp)
target_link_libraries(pka_test_support PUBLIC pka pka_test_main pka_test_files ${CMAKE_DL_LIBS})

add_executable(pka_if_device if_device.c)
target_link_libraries(pka_if_device PRIVATE pka)
set_target_properties(pka_if_device PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
