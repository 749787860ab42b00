// block 2
// want: [1, 1]
// refused on nvidia: leads back to its own address
struct Node {
  Node* next;
};
__device__ Node ring[2] = {{ring + 1}, {ring}};

extern "C" __global__ void k(int* out, const int* in) {
  const int t = in[threadIdx.x];
  out[t] = ring[t].next == ring + 1 - t;
}
