// The device library. pka-compiler compiles it once for each family of targets when pka is built, and links from it
// whatever a source calls and does not define.
//
// This code is plain C++, in which a shift by 32 or a division by zero is undefined. It is parsed for sm_90; the real
// target is known only when it is linked, and architecture() gives it.
#include "primitives.h"

#if PKA_TARGET_NVIDIA
#include "target_nvidia.h"
#elif PKA_TARGET_AMD
#include "amd_steps.h"
#include "target_amd.h"
#elif PKA_TARGET_SPIRV
#include "target_spirv.h"
#else
#include "target_host.h"
#endif

#include "address_spaces.h"
#include "atomics.h"
#include "c_library.h"
#include "cache_hints.h"
#include "conversions.h"
#include "groups.h"
#include "half.h"
#include "integer.h"
#include "math.h"
#include "threads.h"
#include "warp.h"
