// CUDA's runtime API, with its C++ overloads. Every source of kernels already sees it.
#pragma once

#define __CUDA_RUNTIME_H__

#include <cuda_runtime_api.h>
#include <library_types.h>

#ifdef __cplusplus
#include <pka/runtime/overloads.h>
#endif
