// A float argument gives a float result.
// block 1
// want: [476, 500, 1281, 500, 1000, 2, 3, 2500]
#include <cmath>
#include <type_traits>

extern "C" __global__ void k(int* out, const int* in) {
  const float x = 0.5F * in[1];
  float sine, cosine;
  sincos(x, &sine, &cosine), sincospi(x, &sine, &cosine);
  out[0] = 1000 * erfinv(x);
  out[1] = 1000.5F * rcbrt(16 * x);
  out[2] = 1000 * normcdfinv(0.9 + in[0]);
  out[3] = 1000.5F * normcdf(x - x);
  out[4] = 1000 * sine;
  out[5] = std::floor(std::pow(x, -1.5F));
  out[6] = max(x, 3.0);
  out[7] = 1000 * std::fabs(-5 * x);
  static_assert(std::is_same_v<decltype(max(x, 3.0)), double>);
  static_assert(
      std::is_same_v<decltype(rsqrt(x) + rcbrt(x) + exp10(x) + sinpi(x) + cospi(x) + erfinv(x) + erfcinv(x) + erfcx(x) +
                              normcdf(x) + normcdfinv(x) + j0(x) + j1(x) + jn(2, x) + y0(x) + y1(x) + yn(2, x) +
                              cyl_bessel_i0(x) + cyl_bessel_i1(x) + min(x, x) + exp(x) + abs(x) + pow(x, x)),
                     float>);
}
