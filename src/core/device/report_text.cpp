#include "core/device/report_text.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <optional>
#include <string_view>

#include "support/kernel_reports.h"

namespace pka {
namespace {

template <typename Value>
std::string formatted(const std::string& format, Value value) {
  std::string text(static_cast<std::size_t>(std::max(std::snprintf(nullptr, 0, format.c_str(), value), 0)), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
  return text;
}

class Formatter {
 public:
  explicit Formatter(std::span<const std::uint64_t> record)
      : floats_(record[reports::kFloats]),
        arguments_(record.subspan(reports::kHeaderWords,
                                  std::min(record[reports::kCount], record.size() - reports::kHeaderWords))) {
    const std::span text = record.subspan(reports::kHeaderWords + arguments_.size());
    strings_ = {reinterpret_cast<const char*>(text.data()), text.size_bytes()};
  }

  std::string run() {
    const std::string format = nextString();
    std::string text;
    for (const char* at = format.c_str(); *at != '\0';) {
      const reports::Conversion conversion = reports::nextConversion(at);
      text.append(at, conversion.start);
      text += convert(conversion).value_or(std::string(conversion.start, conversion.end));
      at = conversion.end;
    }
    return text;
  }

 private:
  std::string nextString() {
    const std::string_view text = strings_.substr(0, strings_.find('\0'));
    strings_.remove_prefix(std::min(text.size() + 1, strings_.size()));
    return std::string(text);
  }

  // The flags, the width and the precision, with numbers in place of stars.
  std::string layoutOf(const reports::Conversion& conversion) {
    std::string layout;
    for (const char character : std::string_view(conversion.start, conversion.length)) {
      if (character != '*') {
        layout += character;
      } else if (const auto number = static_cast<std::int32_t>(arguments_[next_++]);
                 number < 0 && layout.ends_with('.')) {
        layout.pop_back();
      } else {
        layout += std::to_string(number);
      }
    }
    return layout;
  }

  std::optional<std::string> convert(const reports::Conversion& conversion) {
    const char type = conversion.type;
    if (type == '%') return "%";
    if (type == 0 || next_ + conversion.stars >= arguments_.size()) {
      next_ = arguments_.size();
      return std::nullopt;
    }
    const std::string layout = layoutOf(conversion);
    const bool isFloat = next_ < 64 && (floats_ >> next_ & 1U) != 0;
    const std::uint64_t value = arguments_[next_++];
    const std::string_view length(conversion.length, conversion.end - 1);
    const auto isOneOf = [&](std::string_view types) { return types.find(type) != std::string_view::npos; };
    if (type == 's') {
      const std::string text = nextString();
      return formatted(layout + type, value != 0 ? text.c_str() : "(null)");
    }
    if (type == 'p') return formatted(layout + type, std::bit_cast<void*>(value));
    if (type == 'c') return formatted(layout + type, static_cast<int>(value));
    if (isOneOf("aAeEfFgG")) {
      return formatted(layout + type, isFloat ? std::bit_cast<float>(static_cast<std::uint32_t>(value))
                                              : std::bit_cast<double>(value));
    }
    if (!isOneOf("diouxX")) return std::nullopt;
    if (length.empty() || length == "h" || length == "hh")
      return formatted(layout + std::string(length) + type, static_cast<int>(value));
    return formatted(layout + "ll" + type, static_cast<long long>(value));
  }

  std::uint64_t floats_;
  std::span<const std::uint64_t> arguments_;
  std::string_view strings_;  // those that have not been used yet
  std::size_t next_ = 0;
};

}  // namespace

std::string formatReport(std::span<const std::uint64_t> record) { return Formatter(record).run(); }

}  // namespace pka
