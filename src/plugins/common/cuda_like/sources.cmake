# The logic that the CUDA and HIP plugins share. Each compiles it against its own api.h.
function(pka_add_cuda_like_sources target vendor)
  set(sources device event graph host_call kernel latches memory module queue status table)
  list(TRANSFORM sources REPLACE ".+" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/\\0.cpp")
  target_sources(${target} PRIVATE ${sources})
  target_compile_definitions(${target} PRIVATE PKA_VENDOR_API="plugins/${vendor}/api.h")
endfunction()
