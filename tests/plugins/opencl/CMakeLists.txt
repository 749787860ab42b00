# The OpenCL plugin's paths that PoCL's CPU device does not take by itself, through a layer that makes it pose as others.
find_package(OpenCL QUIET)
if(NOT TARGET pka_opencl OR NOT OpenCL_FOUND)
  message(STATUS "pka: leaving out the OpenCL plugin's tests: they need that plugin and ocl-icd-opencl-dev")
  return()
endif()

pka_add_test_program(pka_opencl_ptx_tests ptx_test.cpp "${PROJECT_SOURCE_DIR}/src/plugins/opencl/ptx.cpp")
target_link_libraries(pka_opencl_ptx_tests PRIVATE pka_image)
add_test(NAME opencl.ptx COMMAND pka_opencl_ptx_tests)
set_tests_properties(opencl.ptx PROPERTIES LABELS sanitize)

add_library(pka_opencl_posing_layer MODULE posing_layer.cpp)
target_include_directories(pka_opencl_posing_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_options(pka_opencl_posing_layer PRIVATE -O0)
set_target_properties(pka_opencl_posing_layer PROPERTIES OUTPUT_NAME opencl_posing_layer
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/drivers")

pka_add_test_program(pka_opencl_tests plugin_test.cpp)
target_link_libraries(pka_opencl_tests PRIVATE pka_test_support OpenCL::OpenCL ${CMAKE_DL_LIBS})
add_dependencies(pka_opencl_tests pka_opencl pka_opencl_posing_layer)
foreach(target pka_opencl_posing_layer pka_opencl_tests)
  target_compile_definitions(${target} PRIVATE CL_TARGET_OPENCL_VERSION=300)
endforeach()

if(NOT PKA_HAVE_POCL)
  set(optional OPTIONAL)
endif()
function(pose_as pose)
  set(setup DEVICE opencl ${optional} ENVIRONMENT ${PKA_POCL_ENVIRONMENT} OPENCL_POSE=${pose}
            "OPENCL_LAYERS=$<TARGET_FILE:pka_opencl_posing_layer>" PARENT_SCOPE)
endfunction()

foreach(pose cpu usm svm)
  pose_as(${pose})
  pka_add_device_test(opencl.plugin_${pose} ${setup} COMMAND pka_opencl_tests -ts=working)
endforeach()
foreach(pose usm svm)
  pose_as(${pose})
  pka_add_conformance_test(conformance.opencl_${pose} ${setup})
endforeach()
if(PKA_HAVE_POCL)
  foreach(pose no_pointers no_spirv)
    pose_as(${pose})
    pka_add_device_test(opencl.plugin_${pose} ${setup} COMMAND pka_opencl_tests -ts=${pose})
  endforeach()
  pka_add_device_test(opencl.plugin_no_linker DEVICE opencl ENVIRONMENT ${PKA_POCL_ENVIRONMENT} PATH=/nonexistent
    COMMAND pka_opencl_tests -ts=no_linker)
endif()
