// pka has no textures or surfaces. Their handles exist, since shared structs hold them, and a use is refused by name.
#pragma once

#include <pka/dialect/qualifiers.h>

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

#ifdef __CUDACC__
#define PKA_NO_TEXTURES       \
  __attribute__((unavailable( \
      "pka has no textures or surfaces; use a pointer, or for NVIDIA targets build with --compiler nvcc")))
#define PKA_TEXTURE_FUNCTION(name)                         \
  template <typename Texel = float, typename... Arguments> \
  __device__ PKA_NO_TEXTURES Texel name(Arguments...)
namespace pka::fallback {
struct PKA_NO_TEXTURES cudaChannelFormatDesc {};
struct PKA_NO_TEXTURES cudaResourceDesc {};
struct PKA_NO_TEXTURES cudaTextureDesc {};
}  // namespace pka::fallback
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
