// Parameters whose type no image tells, since each is a struct.

struct Word {
  unsigned short halves[2];
};

struct HalfWord {
  unsigned char bytes[2];
};

extern "C" __global__ void storeOpaque(unsigned* out, Word word, HalfWord half) {
  out[0] = word.halves[0] | static_cast<unsigned>(word.halves[1]) << 16;
  out[1] = half.bytes[0] | half.bytes[1] << 8;
}
