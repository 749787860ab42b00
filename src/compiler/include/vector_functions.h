// CUDA's vector types, and the functions that make them.
#pragma once

#include <pka/dialect/vectors.h>
