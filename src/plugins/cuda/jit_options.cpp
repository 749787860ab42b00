#include "plugins/cuda/jit_options.h"

#include <algorithm>
#include <array>

#include "support/error.h"

namespace pka::vendor {
namespace {

enum class Value { None, Number, CacheMode };

struct Option {
  std::string_view shortName;
  std::string_view longName;
  CUjit_option key;
  Value value = Value::None;
  unsigned least = 0;
  unsigned most = 0;
};

constexpr std::array kOptions{
    Option{"-O", "--opt-level", CU_JIT_OPTIMIZATION_LEVEL, Value::Number, 0, 4},
    Option{"-maxrregcount", "--maxrregcount", CU_JIT_MAX_REGISTERS, Value::Number, 1, 255},
    Option{"-dlcm", "--def-load-cache", CU_JIT_CACHE_MODE, Value::CacheMode},
    Option{"-g", "--device-debug", CU_JIT_GENERATE_DEBUG_INFO},
    Option{"-lineinfo", "--generate-line-info", CU_JIT_GENERATE_LINE_INFO},
    Option{"-v", "--verbose", CU_JIT_LOG_VERBOSE},
};

[[noreturn]] void refuse(std::string_view word) {
  fail(PKA_ERROR_NOT_SUPPORTED, "the CUDA driver cannot honour the build option '", abbreviate(word),
       "'; it takes -O0 to -O4, -maxrregcount=1 to 255, -dlcm=ca or cg, -g, -lineinfo and -v");
}

unsigned parseValue(const Option& option, std::string_view value) {
  if (option.value == Value::CacheMode) {
    if (value == "ca") return CU_JIT_CACHE_OPTION_CA;
    if (value == "cg") return CU_JIT_CACHE_OPTION_CG;
  } else if (const auto number = parseWholeNumber(value); number && *number >= option.least && *number <= option.most) {
    return static_cast<unsigned>(*number);
  }
  refuse(concat(option.longName, '=', value));
}

}  // namespace

void JitOptions::set(CUjit_option key, std::uintptr_t value) {
  const auto index = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
  if (index == keys.size()) {
    keys.push_back(key);
    values.emplace_back();
  }
  values[index] = reinterpret_cast<void*>(value);
}

JitOptions parseJitOptions(std::string_view text) {
  JitOptions parsed;
  for (std::string_view word = takeWord(text); !word.empty(); word = takeWord(text)) {
    // A value follows an equals sign, a space, or -O directly.
    const std::string_view name = word.substr(0, word.starts_with("-O") ? 2 : word.find('='));
    std::string_view value = word.substr(name.size());
    const auto* option = std::ranges::find_if(
        kOptions, [&](const Option& known) { return name == known.shortName || name == known.longName; });
    if (option == kOptions.end() || (option->value == Value::None && !value.empty())) refuse(word);
    if (option->value == Value::None) {
      parsed.set(option->key, 1);
      continue;
    }
    value = value.empty() ? takeWord(text) : value.substr(value.starts_with('=') ? 1 : 0);
    parsed.set(option->key, parseValue(*option, value));
  }
  return parsed;
}

}  // namespace pka::vendor
