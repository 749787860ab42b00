// Tables of pointers, a pointer into an array, strings, and a struct that mixes numbers with an address.
// block 2
// want: [10, 20, ord('b'), ord('d'), 123, 123, 1 + 42, 2 + 42, 7, 8, 1, 0]
__device__ int ten = 10, twenty = 20, answer = 42;
__device__ int* table[2] = {&ten, &twenty};
__device__ const char* words[2] = {"ab", "cd"};
__device__ int pair[2] = {1, 123};
__device__ int* second = &pair[1];
struct Mixed {
  char tag;
  int* where;
  int numbers[3];
};
__device__ Mixed mixed = {'m', &answer, {1, 2, 3}};

extern "C" __global__ void k(int* out, const int* in) {
  const int t = in[threadIdx.x];
  out[t] = *table[t];
  out[2 + t] = words[t][1];
  out[4 + t] = *second;
  out[6 + t] = mixed.numbers[t] + *mixed.where;
  const Mixed local[2] = {{'a', &ten, {7}}, {'b', nullptr, {8}}};
  out[8 + t] = local[t].numbers[0];
  out[10 + t] = local[t].where == &ten;
}
