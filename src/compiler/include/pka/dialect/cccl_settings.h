// Keeps Thrust, CUB and libcu++ from the parts of the CUDA toolkit that pka lacks, even where a toolkit is installed.
#pragma once

#define CCCL_DISABLE_NVFP6_SUPPORT 1
#define CCCL_DISABLE_FLOAT128_SUPPORT 1
#define CCCL_DISABLE_NVTX 1
#define CUB_DISABLE_CDP 1  // launches from kernels, which they would use under -rdc
#ifndef __CUDA__
#define CCCL_DISABLE_FP16_SUPPORT 1
#endif
