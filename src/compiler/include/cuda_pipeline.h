// Of CUDA's pipelines, pka has the C interface.
#pragma once

#include <cuda_pipeline_primitives.h>
