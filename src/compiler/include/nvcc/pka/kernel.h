// What `pka build --compiler nvcc` includes ahead of the sources. nvcc brings the rest of the dialect itself.
#pragma once

#include <cuda_fp16.h>
#include <stdint.h>
