// CUDA's math functions, which every source already sees.
#pragma once

#include <pka/dialect/math.h>
