// CUDA's math in float and double.
#pragma once

#include "math/complex.h"
#include "math/exact.h"
#include "math/extras.h"
#include "math/fast.h"
#include "math/rounded.h"
#include "math/standard.h"

#if !PKA_TARGET_NVIDIA
#include "math/nvvm.h"
#endif

#if PKA_TARGET_HOST
#include "math/lanewise.h"
#endif
