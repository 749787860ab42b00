// nvcc orders a pointer against zero.
// block 1
// want: [1, 0, 1, 1, 0, 1]
template <typename T>
__device__ bool isSet(T* pointer) {
  return pointer > 0;
}

struct Span {
  __device__ bool isEmpty() const { return first <= NULL; }
  const int* first;
};

extern "C" __global__ void k(int* out, const int* in) {
  const int* none = in[0] == 0 ? nullptr : in;
  out[0] = out > 0;
  out[1] = 0 < none;
  out[2] = none >= 0;
  out[3] = isSet(in);
  out[4] = Span{in}.isEmpty();
  out[5] = Span{none}.isEmpty();
}
