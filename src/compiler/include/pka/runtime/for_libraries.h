// NVIDIA's libraries include these with quotes, which finds the toolkit's own beside them. Once pka's have been read,
// the toolkit's are skipped. Each header in the folder `libraries` therefore includes this, and then its namesake.
#pragma once

#include <cuComplex.h>
#include <cuda_runtime.h>
