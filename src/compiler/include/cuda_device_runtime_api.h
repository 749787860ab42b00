// One of CUDA's names for a part of its runtime API.
#pragma once

#include <cuda_runtime_api.h>
