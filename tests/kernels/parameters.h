// Structs that the tests pass by value, shared by the kernels and the host.
#pragma once

struct Mixed {
  char small;
  double wide;
  short last[3];
};

// Its offset among the parameters differs between GPU generations.
struct alignas(32) OverAligned {
  int values[3];
};

struct Large {
  unsigned words[200];
};

struct Indirect {
  unsigned* direct;
  unsigned** table;
};

// As large as a pointer.
struct View {
  const float* data;
};
