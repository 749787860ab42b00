// The operands that a row is tried on: special values, and seeded random ones of several sorts.
#pragma once

#include <random>
#include <vector>

#include "dialect/math/formats.h"
#include "dialect/math/samples.h"

namespace pka::test {

struct Inputs {
  int count;                 // of operands; 0 stands for every value of one operand
  double low = 0, high = 0;  // where the function is most interesting; other values are tried too
  int lowestN = 0, highestN = 1;

  Inputs withN(int lowest, int highest) const { return {count, low, high, lowest, highest}; }
};

inline Inputs reals(int count, double low, double high) { return {count, low, high}; }
inline Inputs integers() { return {2}; }
inline Inputs everyValue() { return {0}; }

struct OperandType {
  const Format* format;  // null for an integer
  int bits;
  bool isSigned;

  template <typename T>
  static OperandType of() {
    if constexpr (std::is_integral_v<T>) {
      return {nullptr, 8 * sizeof(T), std::is_signed_v<T>};
    } else {
      return {&formatOf<T>(), 1 + formatOf<T>().exponentBits + formatOf<T>().fractionBits, true};
    }
  }

  Exact decode(uint64_t word) const {
    if (format != nullptr) return format->decode(word);
    const uint64_t top = word << (64 - bits);
    return isSigned ? Exact(static_cast<int64_t>(top) >> (64 - bits)) : Exact(top >> (64 - bits));
  }
};

class InputMaker {
 public:
  InputMaker(const Inputs& inputs, const OperandType& type) : inputs_(inputs), type_(type) {
    if (type.format == nullptr) return;
    const Format& format = *type.format;
    const uint64_t smallestNormal = 1ULL << format.fractionBits;
    specials_ = {
        0, 1, smallestNormal - 1, smallestNormal, format.infinity() - 1, format.infinity(), format.encode(NAN)};
    for (const double value : {0.5, 1.0, 1.5, 2.0, 3.0, 0x1p31, 0x1p32, 0x1p63, 0x1p64}) {
      specials_.push_back(format.encode(value));
    }
    specials_.push_back(format.encode(0.5) - 1);
    for (size_t i = specials_.size(); i-- > 0;) specials_.push_back(specials_[i] | format.signBit());
  }

  // The result's size is a multiple of `multiple`.
  std::vector<Operands> make(size_t randomCount, size_t multiple) {
    std::vector<Operands> samples;
    if (inputs_.count == 0) {
      samples.resize(size_t{1} << type_.bits);
      for (uint64_t bits = 0; bits < samples.size(); ++bits) samples[bits] = {{bits}, between(0, 1)};
      return samples;
    }
    for (const uint64_t a : specials_) {
      for (size_t i = 0; i < (inputs_.count > 1 ? specials_.size() : 4); ++i) {
        samples.push_back(randomSample());
        samples.back().bits[0] = a, samples.back().bits[1] = specials_[i];
      }
    }
    const size_t total = (samples.size() + randomCount + multiple - 1) / multiple * multiple;
    while (samples.size() < total) samples.push_back(randomSample());
    return samples;
  }

 private:
  int64_t between(int64_t low, int64_t high) { return std::uniform_int_distribution<int64_t>(low, high)(random_); }

  // Clears some low bits and steps by up to 1, which gives exact results, ties and their neighbours.
  uint64_t nearShortNumber(uint64_t bits, int mostCleared) {
    const int64_t cleared = between(0, mostCleared);
    return (bits >> cleared << cleared) + between(-1, 1);
  }

  uint64_t randomOperand(int64_t sort) {
    if (type_.format == nullptr) {
      const uint64_t magnitude = random_() >> between(64 - type_.bits, 63);
      return (sort % 2 == 0 ? magnitude : nearShortNumber(magnitude, type_.bits - 1)) * (sort < 4 ? 1 : -1);
    }
    const Format& format = *type_.format;
    const Exact inRange = std::uniform_real_distribution<Exact>(inputs_.low, inputs_.high)(random_);
    uint64_t bits =
        format.encode(sort == 3 || sort == 4 ? ldexpl(inRange, -static_cast<int>(between(0, 32))) : inRange);
    if (sort == 5 || sort == 6) bits = random_();
    if (sort == 2 || sort == 4 || sort == 6) bits = nearShortNumber(bits, format.fractionBits);
    if (sort == 7 && between(0, 1) == 0) bits = specials_[random_() % specials_.size()];
    // This makes every NaN a quiet one.
    return format.encode(format.decode(bits));
  }

  Operands randomSample() {
    Operands sample{{}, between(inputs_.lowestN, inputs_.highestN) / (between(0, 3) == 0 ? 200 : 1)};
    const int64_t sort = between(0, 7);
    for (uint64_t& bits : sample.bits) bits = randomOperand(between(0, 3) == 0 ? between(0, 7) : sort);
    if (inputs_.count == 3 && between(0, 3) == 0) {
      // An addend that cancels the product, or lies far below it.
      const Exact product = type_.decode(sample.bits[0]) * type_.decode(sample.bits[1]);
      sample.bits[2] = type_.format->encode(ldexpl(-product, -static_cast<int>(between(0, 1) * between(0, 120))));
    }
    return sample;
  }

  Inputs inputs_;
  OperandType type_;
  std::vector<uint64_t> specials_;
  std::mt19937_64 random_{2718};
};

}  // namespace pka::test
