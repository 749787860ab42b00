// An __int128 is aligned to 16 bytes on every target, in variables, in local arrays and behind pointers.
// block 1
// want: [16, 2, 7, 4, 5, 0, 0, 0, 9, 0, 0, 0, 10]
struct Wide {
  int tag;
  __int128 number;
};
__device__ Wide constants[2] = {{1, 2}, {3, 4}};

__device__ __noinline__ Wide next(Wide old) { return {old.tag + 1, old.number + 1}; }

extern "C" __global__ void k(int* out, const int* in) {
  Wide local[2] = {{0, in[6]}, {0, in[7]}};
  out[0] = reinterpret_cast<char*>(&local[in[1]].number) - reinterpret_cast<char*>(&local[in[1]]);
  out[1] = reinterpret_cast<const int*>(constants)[in[4]];
  out[2] = local[in[1]].number;
  out[3] = constants[1].number;
  Wide* stored = reinterpret_cast<Wide*>(out + 4);
  const Wide result = next({in[4], in[8]});
  stored->tag = result.tag;
  stored->number = result.number;
  stored[in[1]].tag = 10;
}
