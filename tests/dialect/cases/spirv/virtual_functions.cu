// One virtual function calls another of the same type, which must not be taken for recursion.
// block 4
// want: [2 * 9 + 1, 2 * 12 + 10, 2 * 9 + 4, 2 * 12 + 30]
struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual int twice() const { return 2 * area(); }
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
  int length;
  __device__ explicit Strip(int length) : length(length) {}
  __device__ int area() const override { return 3 * length; }
};
__device__ int increment(int v) { return v + 1 + v / 2; }
__device__ int tenfold(int v) { return 10 * v; }
__device__ int (*operations[2])(int) = {increment, tenfold};
extern "C" __global__ void k(int* out, const int* in) {
  const int t = in[threadIdx.x];
  const Square square(in[3]);
  const Strip strip(in[4]);
  const Shape* shapes[2] = {&square, &strip};
  out[t] = shapes[t % 2]->twice() + operations[t % 2](t);
}
