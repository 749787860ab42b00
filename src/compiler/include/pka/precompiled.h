// The part of pka/kernel.h that is precompiled. It is the same for all targets from sm_70 on.
#define __PKA_PRECOMPILING
#include <pka/kernel.h>
#undef __PKA_PRECOMPILING

#pragma clang attribute pka.pop
