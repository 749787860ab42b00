// std::complex multiplies and divides as C requires: without needless overflow, and keeping infinities.
// nvcc compiles these operators to nothing, with no warning.
// not on: nvcc
// block 1
// want: 2 * [-5, 10, 1, 2, 1, 1, 1]
#include <complex>

template <typename T>
static __device__ void check(int* out, const int* in, T huge) {
  const std::complex<T> a(in[1], in[2]), b(in[3], in[4]), infinite(in[1] / T(in[0]), T(in[0]) / in[0]);
  const std::complex<T> product = a * b, quotient = (product * huge) / (b * huge);
  out[0] = product.real(), out[1] = product.imag();
  out[2] = lrint(quotient.real()), out[3] = lrint(quotient.imag());
  out[4] = isinf((infinite * a).real());
  out[5] = isinf((a / std::complex<T>(in[0], in[0])).real());
  out[6] = (a / infinite).real() == 0;
}

extern "C" __global__ void k(int* out, const int* in) {
  check(out, in, 1e30F);
  check(out + 7, in, 1e300);
}
