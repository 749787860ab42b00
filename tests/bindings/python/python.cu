// Kernels that only the Python binding's tests need.

struct Word {
  unsigned short halves[2];
};

struct HalfWord {
  unsigned char bytes[2];
};

extern "C" {

__global__ void storeOpaque(unsigned* out, Word word, HalfWord half) {
  out[0] = word.halves[0] | static_cast<unsigned>(word.halves[1]) << 16;
  out[1] = half.bytes[0] | half.bytes[1] << 8;
}

// Neither pointer is to const, though only one is written through.
__global__ void addTo(unsigned* to, unsigned* from) { to[threadIdx.x] += from[threadIdx.x]; }

__global__ void storeAt(unsigned* out, unsigned index) { out[index] = 1; }

// Sleeps only on the host device.
__global__ void nap(unsigned* done, int milliseconds) {
  for (int k = 0; k < milliseconds; ++k) __nanosleep(1000000);
  if (done) *done = 1;
}
}
