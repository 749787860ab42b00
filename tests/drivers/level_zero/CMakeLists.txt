# The Level Zero stand-in, which ZE_ENABLE_ALT_DRIVERS gives to the real loader. tests/plugins/level_zero uses it.
find_package(OpenCL QUIET)
if(NOT TARGET pka_level_zero OR NOT OpenCL_FOUND)
  message(STATUS "pka: leaving out the Level Zero stand-in: it needs libze-dev and ocl-icd-opencl-dev")
  return()
endif()

# An old loader refuses a driver that lacks any of the tables, so those that the stand-in does not fill stay empty.
set(empty_tables "")
foreach(api ze zes zet)
  file(STRINGS "${PKA_LEVEL_ZERO_INCLUDE_DIR}/level_zero/${api}_ddi.h" getters REGEX "^${api}Get.*ProcAddrTable\\($")
  foreach(getter IN LISTS getters)
    string(APPEND empty_tables "__attribute__((weak)) int ${getter}void) { return 0; }\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT empty_tables.c CONTENT "${empty_tables}")

add_library(pka_level_zero_stand_in MODULE commands.cpp devices.cpp driver.cpp events.cpp lists.cpp memory.cpp
            modules.cpp pocl.cpp "${CMAKE_CURRENT_BINARY_DIR}/empty_tables.c")
target_link_libraries(pka_level_zero_stand_in PRIVATE pka_image OpenCL::OpenCL Threads::Threads)
target_include_directories(pka_level_zero_stand_in PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_include_directories(pka_level_zero_stand_in SYSTEM PRIVATE "${PKA_LEVEL_ZERO_INCLUDE_DIR}")
target_compile_definitions(pka_level_zero_stand_in PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_2_2_APIS)
target_compile_options(pka_level_zero_stand_in PRIVATE -O0)
# The loader unloads its drivers at exit, while the threads of lists that are still open wait in this one.
target_link_options(pka_level_zero_stand_in PRIVATE LINKER:-z,nodelete)
set_target_properties(pka_level_zero_stand_in PROPERTIES OUTPUT_NAME ze_stand_in
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/drivers")
