// Marks the part of a program that a profiler records.
#pragma once

#include <pka/runtime/base.h>

PKA_RUNTIME_CALL cudaProfilerStart(void);
PKA_RUNTIME_CALL cudaProfilerStop(void);
