// What the cases in run_case.cpp launch, with one thread for each number.
#include "cases.h"

extern "C" __global__ void produce(int* out) { out[I] = I; }

extern "C" __global__ void consume(int* out, const int* in) { out[I] = in[I] + 1; }

struct Table {
  int* const* rows;
  int* first;
};
extern "C" __global__ void produceInFirst(Table table, int shift) { table.first[I + shift] = I; }

extern "C" __global__ void produceInRow(Table table) { table.rows[0][I] = I; }

__constant__ int factor;
extern "C" __global__ void scale(int* out) { out[I] = I * factor; }
