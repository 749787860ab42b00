// Reads the property files of DPC++'s sycl-post-link: "[section]" lines, each followed by "name=type|value" lines.
#include <unordered_map>

#include "image/byte_reader.h"
#include "image/limits.h"
#include "image/packing/argument_map.h"

namespace pka::image {
namespace {

struct Mask {
  std::uint64_t count = 0;
  std::vector<std::uint32_t> dropped;
};

// The mask uses Base64's alphabet, but is packed from the least significant bit. It holds a 64-bit count of arguments,
// and then one bit for each argument, which is set if the argument was dropped.
Mask decodeMask(std::string_view digits, std::size_t line) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const auto bit = [&](std::uint64_t index) -> std::uint64_t {
    const std::size_t digit = index / 6 < digits.size() ? kAlphabet.find(digits[index / 6]) : std::string_view::npos;
    if (digit == std::string_view::npos)
      refuse("the property file is truncated or damaged: the mask at line ", line, " is incomplete");
    return digit >> (index % 6) & 1U;
  };
  Mask mask;
  for (unsigned i = 0; i < 64; ++i) mask.count |= bit(i) << i;
  kParams.check(mask.count);
  for (std::uint32_t i = 0; i < mask.count; ++i) {
    if (bit(64 + i) != 0) mask.dropped.push_back(i);
  }
  return mask;
}

void applyMask(Kernel& kernel, const Mask& mask) {
  const std::uint64_t kept = mask.count - mask.dropped.size();
  if (kept != kernel.signature.size()) {
    fail(PKA_ERROR_ARGUMENT_MISMATCH, "the property file keeps ", kept, " of ", mask.count,
         " arguments, but the image has ", formatSignature(kernel.symbol, kernel.signature),
         "; each image needs the property file of its own build");
  }
  markDropped(kernel, mask.dropped);
}

}  // namespace

bool isPropertyFile(Bytes file) { return trimmedText(file).starts_with("[SYCL/"); }

void applyPropertyFile(std::vector<Kernel>& kernels, Bytes file) {
  std::unordered_map<std::string_view, Kernel*> bySymbol;
  for (Kernel& kernel : kernels) bySymbol.emplace(kernel.sourceSymbol, &kernel);
  std::string_view text = trimmedText(file);
  std::string_view unknownSymbol;
  bool applied = false;
  bool inSection = false;
  for (std::size_t number = lineOf(text, asText(file)); !text.empty(); ++number) {
    const std::string_view line = trim(takeLine(text), kBlanks);
    if (line.starts_with('[')) {
      if (!line.ends_with(']')) refuse("the property file is truncated or damaged at line ", number);
      inSection = line.starts_with("[SYCL/") && line.ends_with("/kernel param opt]");
    } else if (inSection && !line.empty()) {
      const std::size_t equals = line.find('=');
      if (equals == std::string_view::npos || !line.substr(equals).starts_with("=2|")) {
        refuse("line ", number, " of the property file is '", abbreviate(line, 60), "', and not SYMBOL=2|MASK");
      }
      const Mask mask = decodeMask(line.substr(equals + 3), number);
      const auto kernel = bySymbol.find(line.substr(0, equals));
      if (kernel == bySymbol.end()) {
        unknownSymbol = line.substr(0, equals);
      } else {
        applyMask(*kernel->second, mask);
        applied = true;
      }
    }
  }
  if (!applied && !unknownSymbol.empty()) {
    fail(PKA_ERROR_NOT_FOUND, "the property file is for ", abbreviate(unknownSymbol),
         ", which the image before it does not have");
  }
}

}  // namespace pka::image
