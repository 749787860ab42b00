find_path(PKA_OPENCL_INCLUDE_DIR CL/cl_ext.h)
if(PKA_OPENCL_INCLUDE_DIR)
  file(STRINGS "${PKA_OPENCL_INCLUDE_DIR}/CL/cl_ext.h" recent_enough REGEX "CL_DEVICE_PCI_BUS_INFO_KHR")
endif()
if(NOT recent_enough)
  message(STATUS "pka: leaving out the OpenCL plugin: it needs the OpenCL headers of 2022 or later (opencl-headers)")
  return()
endif()

pka_add_plugin(opencl adapter.cpp api.cpp device.cpp event.cpp exit_handlers.cpp host_memory.cpp kernel.cpp module.cpp
               plugin.cpp pocl_compiles.cpp pocl_linker.cpp ptx.cpp queue.cpp svm_boxes.cpp svm_memory.cpp usm_memory.cpp)
target_link_libraries(pka_opencl PRIVATE pka_plugin_spirv)
target_include_directories(pka_opencl SYSTEM PRIVATE "${PKA_OPENCL_INCLUDE_DIR}")
target_compile_definitions(pka_opencl PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_2_2_APIS)
