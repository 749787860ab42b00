// CUDA's runtime API, for C and C++.
#pragma once

// Libraries test these to learn whether the API is declared.
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

#include <pka/dialect/cccl_settings.h>
#include <pka/runtime/copies.h>
#include <pka/runtime/device_properties.h>
#include <pka/runtime/devices.h>
#include <pka/runtime/graphs.h>
#include <pka/runtime/launches.h>
#include <pka/runtime/memory.h>
#include <pka/runtime/memory_pools.h>
#include <pka/runtime/per_thread.h>
#include <pka/runtime/streams.h>
#include <pka/runtime/textures.h>
