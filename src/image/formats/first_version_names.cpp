#include "image/formats/first_version_names.h"

#include <algorithm>

#include "image/byte_reader.h"
#include "support/text.h"

namespace pka::image {
namespace {

// A function's static variable is mangled as _ZZ, the function's own encoding, E, and the variable's name.
constexpr std::string_view kRecordPrefix = "_ZZ";
constexpr std::string_view kRecordSuffix = "E9pkaKernel";

// A function with C linkage is encoded by its name alone: "5saxpy", or "N2ns5saxpyE" inside a namespace.
std::string_view plainName(std::string_view encoding) {
  if (encoding.starts_with('N')) encoding.remove_prefix(1);
  std::string_view name;
  for (;;) {
    std::size_t length = 0;
    const auto [digitsEnd, error] = std::from_chars(encoding.data(), encoding.data() + encoding.size(), length);
    encoding.remove_prefix(digitsEnd - encoding.data());
    if (error != std::errc{} || length > encoding.size()) return name;
    name = encoding.substr(0, length);
    encoding.remove_prefix(length);
  }
}

std::string_view encodingOf(std::string_view record) {
  return record.substr(kRecordPrefix.size(), record.size() - kRecordPrefix.size() - kRecordSuffix.size());
}

// A parameter pack has one name for any number of parameters. If the counts differ for that reason, no name is used.
void nameParams(std::vector<Param>& params, std::string_view names) {
  if (static_cast<std::size_t>(std::ranges::count(names, ',')) + 1 != params.size()) return;
  for (Param& param : params) {
    param.name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(names.size(), param.name.size() + 1));
  }
}

}  // namespace

FirstVersionNames::FirstVersionNames(const std::vector<ElfSymbol>& symbols) {
  for (const ElfSymbol& symbol : symbols) {
    if (symbol.type() == STT_FUNC) functions_.insert(symbol.name);
  }
}

bool FirstVersionNames::isRecord(std::string_view symbol) {
  return symbol.starts_with(kRecordPrefix) && symbol.ends_with(kRecordSuffix);
}

// Leaves out static variables (_ZL, _ZZ), and those of the compiler and the C library.
bool FirstVersionNames::isVariable(std::string_view symbol) {
  const auto starts = [&](std::string_view prefix) { return symbol.starts_with(prefix); };
  return symbol.find('.') == std::string_view::npos &&
         std::ranges::none_of(std::array{"_ZL", "_ZZ", "_ZT", "_ZG", "__"}, starts);
}

void FirstVersionNames::name(Kernel& kernel, std::string_view record, std::string_view paramNames) const {
  kernel.symbol = kernelSymbol(record);
  nameParams(kernel.params, paramNames);
}

std::string FirstVersionNames::kernelSymbol(std::string_view record) const {
  const std::string_view encoding = encodingOf(record);
  if (std::string mangled = concat("_Z", encoding); functions_.contains(mangled)) return mangled;
  const std::string_view plain = plainName(encoding);
  if (!functions_.contains(plain)) refuse("the host object has no kernel for the record ", abbreviate(record));
  return std::string(plain);
}

}  // namespace pka::image
