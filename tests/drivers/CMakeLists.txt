# Stand-ins for the vendors' drivers, so that the real plugins run without their GPUs. They are never installed.
include(CudaLikeStandIns.cmake)
add_subdirectory(level_zero)
