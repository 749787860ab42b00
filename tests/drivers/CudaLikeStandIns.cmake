# Stand-ins for libcuda and libamdhip64 over one engine. For each name in PKA_STAND_INS, tests take
# PKA_STAND_IN_<name>_DEVICE and PKA_STAND_IN_<name>_ENVIRONMENT.
set(PKA_STAND_INS "" CACHE INTERNAL "")
add_custom_target(pka_stand_ins)
if(NOT TARGET pka_host_engine OR NOT (TARGET pka_cuda OR TARGET pka_hip))  # left out for lack of headers or libraries
  return()
endif()
if(NOT PKA_KERNEL_CLANG)
  pka_add_skipped_test(stand_ins "the CUDA and HIP stand-ins take kernels that only clang-22 builds")
  return()
endif()

function(pka_add_stand_in_code target type)
  add_library(${target} ${type} ${ARGN})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${target} PRIVATE pka_host_engine pka_image Threads::Threads ${CMAKE_DL_LIBS})
  # The version script decides what is exported. The time goes into kernels, so optimising would only slow the build.
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET default)
  target_compile_options(${target} PRIVATE -O0)
endfunction()

function(pka_add_stand_in name file)
  pka_add_stand_in_code(pka_stand_in_${name} MODULE ${ARGN})
  target_link_libraries(pka_stand_in_${name} PRIVATE pka_stand_in_engine)
  target_link_options(pka_stand_in_${name} PRIVATE
    "LINKER:-soname,${file}" "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/stand_in.map")
  set_target_properties(pka_stand_in_${name} PROPERTIES
    PREFIX "" SUFFIX "" OUTPUT_NAME ${file} LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_dependencies(pka_stand_ins pka_stand_in_${name})
endfunction()

function(pka_publish_stand_in name device library)
  get_filename_component(folder "${CMAKE_CURRENT_BINARY_DIR}/${library}" DIRECTORY)
  set(PKA_STAND_INS ${PKA_STAND_INS} ${name} CACHE INTERNAL "")
  set(PKA_STAND_IN_${name}_DEVICE ${device} CACHE INTERNAL "")
  set(PKA_STAND_IN_${name}_ENVIRONMENT
    "LD_LIBRARY_PATH=${folder}" "STAND_IN_LIBRARY=${CMAKE_CURRENT_BINARY_DIR}/${library}" ${ARGN} CACHE INTERNAL "")
endfunction()

pka_add_stand_in_code(pka_stand_in_engine OBJECT
  engine/calls.cpp engine/capture.cpp engine/event.cpp engine/host_builds.cpp engine/launch.cpp engine/memory.cpp
  engine/graph.cpp engine/module.cpp engine/stream.cpp)

if(TARGET pka_cuda)
  pka_add_stand_in(cuda libcuda.so.1 cuda/devices.cpp cuda/memory.cpp cuda/modules.cpp cuda/streams.cpp)
  target_include_directories(pka_stand_in_cuda SYSTEM PRIVATE "${PKA_CUDA_INCLUDE_DIR}")
  pka_publish_stand_in(cuda12 cuda cuda/libcuda.so.1 STAND_IN_CUDA_VERSION=12000)
  pka_publish_stand_in(cuda13 cuda cuda/libcuda.so.1)
endif()

if(TARGET pka_hip)
  pka_add_stand_in_code(pka_stand_in_hip OBJECT hip/devices.cpp hip/streams.cpp hip/work.cpp)
  target_compile_definitions(pka_stand_in_hip PUBLIC __HIP_PLATFORM_AMD__)
  target_include_directories(pka_stand_in_hip SYSTEM PUBLIC "${PKA_HIP_INCLUDE_DIR}")
  foreach(rocm 5 6 7)
    pka_add_stand_in(hip${rocm} libamdhip64.so.${rocm} hip/release.cpp)
    target_compile_definitions(pka_stand_in_hip${rocm} PRIVATE STAND_IN_ROCM=${rocm})
    target_link_libraries(pka_stand_in_hip${rocm} PRIVATE pka_stand_in_hip)
    pka_publish_stand_in(hip${rocm} hip hip${rocm}/libamdhip64.so.${rocm})
    # The plugin looks for the newest release first, and must not find a real one.
    if(rocm LESS 7)
      add_custom_command(TARGET pka_stand_in_hip${rocm} POST_BUILD
        COMMAND "${CMAKE_COMMAND}" -E create_symlink libamdhip64.so.${rocm} hip${rocm}/libamdhip64.so.7)
    endif()
  endforeach()
endif()

foreach(name IN LISTS PKA_STAND_INS)
  set(options "")
  if(name MATCHES "cuda13|hip5")  # between them, both ways of reaching a context and of holding a stream
    set(options LABELS sanitize)
  elseif(name STREQUAL "cuda12")  # which rightly refuses what a newer toolkit writes
    set(options ARGS "--test-case-exclude=PTX from nvcc")
  endif()
  pka_add_conformance_test(conformance.${name}
    DEVICE ${PKA_STAND_IN_${name}_DEVICE} ENVIRONMENT ${PKA_STAND_IN_${name}_ENVIRONMENT} ${options})
endforeach()
