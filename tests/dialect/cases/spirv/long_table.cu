// One SPIR-V instruction can list at most 65,532 values.
// block 4
// want: [(i * 7 + 1) % 251 for i in (0, 21845, 43690, 65535)]
struct Table {
  int values[65536];
};
constexpr Table makeTable() {
  Table table{};
  for (int i = 0; i < 65536; i += 21845) table.values[i] = (i * 7 + 1) % 251;
  return table;
}
__device__ const Table table = makeTable();
extern "C" __global__ void k(int* out, const int* in) { out[threadIdx.x] = table.values[in[threadIdx.x] * 21845]; }
