// A 16-bit float and its pair. See all.h for the macros.

#define PKA_JOIN(a, b) a##b
#define PKA_RAW_OF(T) PKA_JOIN(T, _raw)
#define PKA_RAW PKA_RAW_OF(PKA_SCALAR)
#define PKA_PAIR_RAW PKA_RAW_OF(PKA_PAIR)
#define PKA_BITS(x) __builtin_bit_cast(unsigned short, x)
#define PKA_FROM_BITS(bits) PKA_SCALAR(PKA_RAW{static_cast<unsigned short>(bits)})
#define PKA_FLOAT(x) PKA_LIBRARY(, _to_float)(PKA_BITS(x))

extern "C" {
__host__ __device__ __attribute__((const)) float PKA_LIBRARY(, _to_float)(unsigned short);
__host__ __device__ __attribute__((const)) unsigned short PKA_LIBRARY(float_to_, )(float, int rounding);
__host__ __device__ __attribute__((const)) unsigned short PKA_LIBRARY(double_to_, )(double);
__host__ __device__ __attribute__((const)) unsigned short PKA_LIBRARY(ll_to_, )(long long, int rounding);
__host__ __device__ __attribute__((const)) unsigned short PKA_LIBRARY(ull_to_, )(unsigned long long, int rounding);
}

struct alignas(2) PKA_RAW {
  unsigned short x;
};

struct alignas(4) PKA_PAIR_RAW {
  unsigned short x, y;
};

struct alignas(2) PKA_SCALAR {
  PKA_SCALAR() = default;
  PKA_HOST_INTRINSIC constexpr PKA_SCALAR(const PKA_RAW& raw) : __x(raw.x) {}
  PKA_HOST_INTRINSIC PKA_SCALAR(float x) : __x(PKA_LIBRARY(float_to_, )(x, pka::dialect::kToNearest)) {}
  PKA_HOST_INTRINSIC PKA_SCALAR(double x) : __x(PKA_LIBRARY(double_to_, )(x)) {}
  // <cuda_bf16.h> defines this one.
  PKA_HOST_INTRINSIC explicit PKA_SCALAR(PKA_OTHER_SCALAR x);

  PKA_HOST_INTRINSIC PKA_SCALAR& operator=(const PKA_RAW& raw) { return __x = raw.x, *this; }
  PKA_HOST_INTRINSIC volatile PKA_SCALAR& operator=(const PKA_RAW& raw) volatile { return __x = raw.x, *this; }
  PKA_HOST_INTRINSIC volatile PKA_SCALAR& operator=(const volatile PKA_RAW& raw) volatile { return __x = raw.x, *this; }
  PKA_HOST_INTRINSIC PKA_SCALAR& operator=(float x) { return *this = PKA_SCALAR(x); }
  PKA_HOST_INTRINSIC PKA_SCALAR& operator=(double x) { return *this = PKA_SCALAR(x); }

  PKA_HOST_INTRINSIC operator PKA_RAW() const { return {__x}; }
  PKA_HOST_INTRINSIC operator PKA_RAW() const volatile { return {__x}; }
  PKA_HOST_INTRINSIC operator float() const { return PKA_LIBRARY(, _to_float)(__x); }
  PKA_HOST_INTRINSIC constexpr operator bool() const { return (__x & 0x7fff) != 0; }

#define PKA_FROM_INTEGER(T, wide)                                                                     \
  PKA_HOST_INTRINSIC PKA_SCALAR(T x) : __x(PKA_LIBRARY(wide##_to_, )(x, pka::dialect::kToNearest)) {} \
  PKA_HOST_INTRINSIC PKA_SCALAR& operator=(T x) { return *this = PKA_SCALAR(x); }
  PKA_FROM_INTEGER(short, ll)
  PKA_FROM_INTEGER(int, ll)
  PKA_FROM_INTEGER(long, ll)
  PKA_FROM_INTEGER(long long, ll)
  PKA_FROM_INTEGER(unsigned short, ull)
  PKA_FROM_INTEGER(unsigned, ull)
  PKA_FROM_INTEGER(unsigned long, ull)
  PKA_FROM_INTEGER(unsigned long long, ull)
#undef PKA_FROM_INTEGER

  // These round toward zero and saturate, as every cast of a float does in device code.
#define PKA_TO_NARROW(T) \
  PKA_HOST_INTRINSIC operator T() const { return pka::dialect::saturate<T>(operator int()); }
#define PKA_TO_WIDE(T) \
  PKA_HOST_INTRINSIC operator T() const { return static_cast<T>(operator float()); }
  PKA_TO_WIDE(int)
  PKA_TO_WIDE(long)
  PKA_TO_WIDE(long long)
  PKA_TO_WIDE(unsigned)
  PKA_TO_WIDE(unsigned long)
  PKA_TO_WIDE(unsigned long long)
  PKA_TO_NARROW(char)
  PKA_TO_NARROW(signed char)
  PKA_TO_NARROW(unsigned char)
  PKA_TO_NARROW(short)
  PKA_TO_NARROW(unsigned short)
#undef PKA_TO_WIDE
#undef PKA_TO_NARROW

 protected:
  unsigned short __x;
};

struct alignas(4) PKA_PAIR {
  PKA_SCALAR x, y;

  PKA_PAIR() = default;
  PKA_HOST_INTRINSIC constexpr PKA_PAIR(const PKA_SCALAR& low, const PKA_SCALAR& high) : x(low), y(high) {}
  PKA_HOST_INTRINSIC PKA_PAIR(const PKA_PAIR_RAW& raw) : x(PKA_RAW{raw.x}), y(PKA_RAW{raw.y}) {}
  PKA_HOST_INTRINSIC PKA_PAIR& operator=(const PKA_PAIR_RAW& raw) { return *this = PKA_PAIR(raw); }
  PKA_HOST_INTRINSIC operator PKA_PAIR_RAW() const { return {PKA_BITS(x), PKA_BITS(y)}; }
};
