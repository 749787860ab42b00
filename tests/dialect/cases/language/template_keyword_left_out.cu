// nvcc needs no `template` before the name of a member template, and comparisons that look alike stay comparisons.
// block 1
// want: [3, 6, 7, 9, 1, 12]
template <typename T>
struct Scaler {
  T size;
  __device__ Scaler(T value) : size(value) {}
  template <int N>
  __device__ T times(T value) const {
    return N * value;
  }
  template <int N, int M>
  static __device__ T line(T value) {
    return N * value + M;
  }
};

template <typename T>
struct User {
  __device__ T use(const Scaler<T>& scaler) { return scaler.times<4>(scaler.size); }
};

template <typename T, int N>
__device__ void fill(T* out, Scaler<T> scaler) {
  out[0] = scaler.times<N>(1);
  out[1] = (&scaler)->times<2 * N>(1);
  out[2] = Scaler<T>::line<N, 1>(2);
  const T declared(T(Scaler<T>::line<N, 0>(3)));
  out[3] = declared;
  out[4] = out[0] ? scaler.size<4 : N>(5);
  out[5] = User<T>().use(scaler);
}

extern "C" __global__ void k(int* out, const int* in) { fill<int, 3>(out, in[3]); }
