#pragma once

#include <pka/runtime/for_libraries.h>

#include_next <cublas_v2.h>
