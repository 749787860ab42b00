// pka has no textures or surfaces. Their handles exist, since shared structs hold them, and a use is refused by name.
#pragma once

#include <pka/runtime/base.h>

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

// <cub/cub.cuh> names these, in templates that few programs use.
typedef enum cudaResourceType { cudaResourceTypeLinear = 2 } cudaResourceType;
typedef enum cudaTextureReadMode { cudaReadModeElementType = 0 } cudaTextureReadMode;
typedef struct cudaChannelFormatDesc {
  int x, y, z, w;
} cudaChannelFormatDesc;
typedef struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
  } res;
} cudaResourceDesc;
typedef struct cudaTextureDesc {
  cudaTextureReadMode readMode;
} cudaTextureDesc;
PKA_RUNTIME_CALL PKA_LACKING cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                                     const cudaTextureDesc* sampling, const void* view);
PKA_RUNTIME_CALL PKA_LACKING cudaDestroyTextureObject(cudaTextureObject_t texture);

#ifdef __CUDACC__
#define PKA_NO_TEXTURES       \
  __attribute__((unavailable( \
      "pka has no textures or surfaces; use a pointer, or for NVIDIA targets build with --compiler nvcc")))
#define PKA_TEXTURE_FUNCTION(name)                         \
  template <typename Texel = float, typename... Arguments> \
  __device__ PKA_NO_TEXTURES Texel name(Arguments...)
template <typename Texel>
PKA_NO_TEXTURES cudaChannelFormatDesc cudaCreateChannelDesc();
PKA_TEXTURE_FUNCTION(tex1Dfetch);
PKA_TEXTURE_FUNCTION(tex1D);
PKA_TEXTURE_FUNCTION(tex2D);
PKA_TEXTURE_FUNCTION(tex3D);
PKA_TEXTURE_FUNCTION(tex1DLayered);
PKA_TEXTURE_FUNCTION(tex2DLayered);
PKA_TEXTURE_FUNCTION(tex2DLod);
PKA_TEXTURE_FUNCTION(texCubemap);
PKA_TEXTURE_FUNCTION(surf1Dread);
PKA_TEXTURE_FUNCTION(surf2Dread);
PKA_TEXTURE_FUNCTION(surf3Dread);
PKA_TEXTURE_FUNCTION(surf1Dwrite);
PKA_TEXTURE_FUNCTION(surf2Dwrite);
PKA_TEXTURE_FUNCTION(surf3Dwrite);
#undef PKA_TEXTURE_FUNCTION
#undef PKA_NO_TEXTURES
#endif
