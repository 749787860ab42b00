// How a SPIR-V kernel prints, and says that it has failed: it adds a record to a ring in host memory, which libpka
// reads after each wait. Both libpka and the device library include this file.
#pragma once

#include <cstdint>

namespace pka::reports {

inline constexpr std::uint64_t kRingBytes = 8 << 20;
inline constexpr std::uint64_t kBytesKeptForFailure = 64 << 10;
inline constexpr std::uint64_t kWordBytes = sizeof(std::uint64_t);

// Positions only grow, and are multiples of a word. Free space holds zeros.
struct Ring {
  std::uint64_t reserved;           // by kernels
  std::uint64_t consumed;           // by the host
  std::uint32_t dropped;            // how many records have not fitted
  std::uint32_t hasFailed;          // lets only the first failure be recorded
  unsigned char bytes[kRingBytes];  // NOLINT(modernize-avoid-c-arrays): kernels have no std::array
};

// A record starts with these words, and then has a word for each argument. Then come the format and the strings that it
// prints, each with a NUL.
enum Header : std::uint8_t {
  kSize,       // in bytes; it is written last
  kIsFailure,  // the text is not output, but the cause of the device's loss
  kCount,      // of arguments
  kFloats,     // a bit for each argument that is a float, which is not widened since a GPU may lack doubles
  kHeaderWords,
};

// One conversion of printf's, such as %-8.3f.
struct Conversion {
  const char* start = nullptr;   // at the percent sign, or at the format's end if there is no conversion
  const char* length = nullptr;  // after the flags, the width and the precision
  const char* end = nullptr;
  char type = 0;  // 0 if there is no conversion
  unsigned stars = 0;
  std::int32_t precision = -1;
  bool takesPrecision = false;  // from the last of the arguments that the stars stand for
};

constexpr Conversion nextConversion(const char* at) {
  Conversion found;
  while (*at != '\0' && *at != '%') ++at;
  found.start = found.length = found.end = at;
  if (*at == '\0') return found;
  for (++at;; ++at) {
    const bool isDigit = *at >= '0' && *at <= '9';
    if (*at == '*') {
      ++found.stars;
      found.takesPrecision = found.precision >= 0;
    } else if (*at == '.') {
      found.precision = 0;
    } else if (isDigit && found.precision >= 0 && found.precision < INT32_MAX / 10) {
      found.precision = found.precision * 10 + (*at - '0');
    } else if (!isDigit && *at != '-' && *at != '+' && *at != ' ' && *at != '#') {
      break;
    }
  }
  found.length = at;
  while (*at == 'h' || *at == 'l' || *at == 'L' || *at == 'j' || *at == 'z' || *at == 't') ++at;
  found.type = *at;
  found.end = *at == '\0' ? at : at + 1;
  return found;
}

}  // namespace pka::reports
