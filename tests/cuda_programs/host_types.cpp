// CUDA's types in a plain C++ file.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>

#include "check.h"

namespace {

// Each value survives a trip through float, and the point half-way to the next one rounds to the even of the two.
template <typename Float16, typename Raw>
void conversionsAreExact(unsigned short infinity) {
  const auto valueOf = [](int bits) { return static_cast<float>(Float16(Raw{static_cast<unsigned short>(bits)})); };
  const auto bitsOf = [](double value) { return static_cast<Raw>(Float16(value)).x; };
  int wrong = 0;
  for (int bits = 0; bits + 1 < infinity; ++bits) {
    const double middle = (static_cast<double>(valueOf(bits)) + valueOf(bits + 1)) / 2;
    const bool isRight = bitsOf(valueOf(bits)) == bits && bitsOf(-valueOf(bits)) == bits + 0x8000 &&
                         bitsOf(middle) == bits + bits % 2 && bitsOf(std::nextafter(middle, 0.0)) == bits &&
                         bitsOf(std::nextafter(middle, 1e300)) == bits + 1;
    wrong += isRight ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(std::isinf(valueOf(infinity)) && std::isnan(valueOf(infinity + 1)));
  CHECK(bitsOf(1e300) == infinity && bitsOf(INFINITY) == infinity && bitsOf(NAN) == 0x7fff);
}

}  // namespace

int main() {
  conversionsAreExact<half, __half_raw>(0x7c00);
  conversionsAreExact<nv_bfloat16, __nv_bfloat16_raw>(0x7f80);
  CHECK(static_cast<__half_raw>(__float2half(1.5F)).x == 0x3e00);
  CHECK(static_cast<__nv_bfloat16_raw>(__float2bfloat16(1.5F)).x == 0x3fc0);
  CHECK(__half2float(__float2half(65519.0F)) == 65504.0F && std::isinf(__half2float(__float2half(65520.0F))));
  CHECK(__half22float2(__floats2half2_rn(1, 2)).y == 2 && sizeof(half2) == 4 && alignof(half2) == 4);

  const cuDoubleComplex quotient = cuCdiv(make_cuDoubleComplex(-5, 10), make_cuDoubleComplex(1, 2));
  CHECK(std::fabs(cuCabs(quotient) - 5) < 1e-12 && std::fabs(cuCreal(quotient) - 3) < 1e-12);
  CHECK(dim3(make_uint3(1, 2, 3)).z == 3 && dim3(7).y == 1 && alignof(float4) == 16 && sizeof(float3) == 12);
  return verdict();
}
