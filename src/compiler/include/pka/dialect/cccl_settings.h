// Keeps Thrust, CUB and libcu++ from the parts of the CUDA toolkit that pka lacks, even where a toolkit is installed.
#pragma once

#define CCCL_DISABLE_NVFP6_SUPPORT
#define CCCL_DISABLE_FLOAT128_SUPPORT
#define CCCL_DISABLE_NVTX
#define CCCL_DISABLE_PDL
