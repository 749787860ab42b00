// For NVRTC's option -default-device: kernels may call a function that has no __device__.
#pragma clang force_cuda_host_device begin
