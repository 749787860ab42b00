# Only HIP's headers are needed, of any release from 5.2 on; the runtime is opened at run time.
find_path(PKA_HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ENV ROCM_PATH ENV HIP_PATH PATHS /opt/rocm
  PATH_SUFFIXES include DOC "Folder that holds hip/hip_runtime_api.h")
if(NOT PKA_HIP_INCLUDE_DIR)
  message(STATUS "pka: leaving out the hip plugin: no hip/hip_runtime_api.h (install libamdhip64-dev, or set PKA_HIP_INCLUDE_DIR)")
  return()
endif()

include(../common/cuda_like/sources.cmake)

# All of the plugin but its platform, which the tests replace to run it on an NVIDIA GPU.
function(pka_add_hip_sources target)
  set(sources device graph memory module ranges runtime)
  list(TRANSFORM sources REPLACE ".+" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/\\0.cpp")
  target_sources(${target} PRIVATE ${sources})
  pka_add_cuda_like_sources(${target} hip)
  target_link_libraries(${target} PRIVATE pka_image)
  target_include_directories(${target} SYSTEM PRIVATE "${PKA_HIP_INCLUDE_DIR}")
endfunction()

pka_add_plugin(hip amd_platform.cpp)
pka_add_hip_sources(pka_hip)
target_compile_definitions(pka_hip PRIVATE __HIP_PLATFORM_AMD__)
