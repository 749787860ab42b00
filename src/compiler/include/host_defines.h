// One of CUDA's names for a part of the kernel language, which every source of kernels already sees.
#pragma once

#include <pka/dialect/qualifiers.h>
