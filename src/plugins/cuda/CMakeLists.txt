# Only the toolkit's headers are needed; the driver is opened at run time.
find_path(PKA_CUDA_INCLUDE_DIR cudaTypedefs.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ENV CUDA_HOME ENV CUDA_PATH
  PATHS /usr/local/cuda PATH_SUFFIXES include DOC "Folder of cuda.h, from CUDA 12.0 or later")
if(PKA_CUDA_INCLUDE_DIR)
  file(STRINGS "${PKA_CUDA_INCLUDE_DIR}/cuda.h" header_version REGEX "^#define CUDA_VERSION ")
  string(REGEX MATCH "[0-9]+" header_version "${header_version}")
endif()
if(NOT header_version GREATER_EQUAL 12000)
  message(STATUS "pka: leaving out the cuda plugin: no cuda.h of CUDA 12.0 or later (set PKA_CUDA_INCLUDE_DIR)")
  return()
endif()

include(../common/cuda_like/sources.cmake)
pka_add_plugin(cuda device.cpp driver.cpp graph.cpp jit_options.cpp memory.cpp module.cpp ranges.cpp)
pka_add_cuda_like_sources(pka_cuda cuda)
target_link_libraries(pka_cuda PRIVATE pka_image)
target_include_directories(pka_cuda SYSTEM PRIVATE "${PKA_CUDA_INCLUDE_DIR}")

find_path(PKA_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS "${PKA_CUDA_INCLUDE_DIR}" DOC "Folder that holds nvtx3/")
if(PKA_NVTX_INCLUDE_DIR)
  target_include_directories(pka_cuda SYSTEM PRIVATE "${PKA_NVTX_INCLUDE_DIR}")
else()
  message(STATUS "pka: the cuda plugin will show no profiler ranges: no nvtx3/nvToolsExt.h (set PKA_NVTX_INCLUDE_DIR)")
endif()
