#include "cli/stubs/stubs.h"

#include <algorithm>
#include <unordered_map>

#include "image/names.h"
#include "image/spellings.h"
#include "support/text.h"

namespace pka::cli::stubs {
namespace {

constexpr std::size_t kMaxSummary = 100;
constexpr std::size_t kMaxParamIdentifier = 28;
constexpr std::size_t kLineWidth = 116;
constexpr std::size_t kMaxLiteral = 4095;  // C99's limit

constexpr Type kI8{{"int8_t", "pkaArgI8"}, {"integer(c_int8_t)", "pka_arg"}};
constexpr Type kI16{{"int16_t", "pkaArgI16"}, {"integer(c_int16_t)", "pka_arg"}};
constexpr Type kI32{{"int32_t", "pkaArgI32"}, {"integer(c_int32_t)", "pka_arg"}};
constexpr Type kI64{{"int64_t", "pkaArgI64"}, {"integer(c_int64_t)", "pka_arg"}};
constexpr Type kF16{{"uint16_t", "pkaArgF16"}, {"integer(c_int16_t)", "pka_arg_half"}};
constexpr Type kF32{{"float", "pkaArgF32"}, {"real(c_float)", "pka_arg"}};
constexpr Type kF64{{"double", "pkaArgF64"}, {"real(c_double)", "pka_arg"}};
constexpr Type kBuffer{{"pkaBuffer_t", "pkaArgBuffer"}, {"type(pka_buffer)", "pka_arg"}};
constexpr Type kAddress{{"const void*", "pkaArgPointer"}, {"type(c_ptr)", "pka_arg"}};
constexpr Type kLocal{{"uint32_t", "pkaArgLocal"}, {"integer", "pka_arg_local_memory"}};
// A struct, or the image does not say: the caller makes the argument, and the launch checks it.
constexpr Type kUnknown{{"pkaArg_t", ""}, {"type(pka_argument)", ""}};

bool isAlphanumeric(char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Hands out identifiers that differ in more than letter case.
class Scope {
 public:
  explicit Scope(std::size_t maxLength) : maxLength_(maxLength) {}

  std::string claim(const std::string& wanted) {
    std::string first = withSuffix(wanted, "");
    std::size_t& uses = uses_[folded(first)];
    if (uses++ == 0) return first;
    for (;; ++uses) {
      std::string numbered = withSuffix(first, concat('_', uses));
      if (uses_.emplace(folded(numbered), 1).second) return numbered;
    }
  }

 private:
  [[nodiscard]] std::string withSuffix(const std::string& name, const std::string& suffix) const {
    const std::string head = name.substr(0, maxLength_ - suffix.size());
    return head.substr(0, head.find_last_not_of('_') + 1) + suffix;
  }

  static std::string folded(std::string name) {
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return name;
  }

  std::size_t maxLength_;
  std::unordered_map<std::string, std::size_t> uses_;
};

Type integerType(std::uint32_t size) {
  return size == 1 ? kI8 : size == 2 ? kI16 : size == 4 ? kI32 : size == 8 ? kI64 : kUnknown;
}

Type typeOf(const image::Param& param, const Options& options) {
  switch (param.kind) {
    case image::ParamKind::Pointer:
      return options.rawPointers ? kAddress : kBuffer;
    case image::ParamKind::Local:
      return kLocal;
    case image::ParamKind::Int:
      return integerType(param.size);
    case image::ParamKind::Float:
      return param.size == 2 ? kF16 : param.size == 4 ? kF32 : param.size == 8 ? kF64 : kUnknown;
    case image::ParamKind::Bytes:
      break;
  }
  // With eight bytes it may still be a pointer.
  return param.notFloat && param.size < 8 ? integerType(param.size) : kUnknown;
}

// Leaves out whatever could end a comment, continue its line, or mean something to a preprocessor.
std::string harmless(std::string_view text) {
  std::string out;
  for (const char c : text.substr(0, kMaxSummary)) {
    out += isAlphanumeric(c) || std::string_view(" _,.:<>()[]-+").find(c) != std::string_view::npos ? c : '_';
  }
  return text.size() > kMaxSummary ? out + "..." : out;
}

std::ptrdiff_t knownKinds(const image::Kernel& kernel) {
  return std::ranges::count_if(kernel.signature, [](const image::Param& param) {
    return param.kind != image::ParamKind::Bytes || param.notFloat;
  });
}

// A shortened display name depends on the image's other kernels and on pka's version, so the symbol takes its place
// wherever a literal can hold that.
std::string lastingName(const image::Kernel& kernel, const std::string& displayName) {
  const std::string& symbol = kernel.sourceSymbol;
  const bool isWhole = std::ranges::count(kernel.aliases, displayName) != 0 ||
                       std::ranges::count(image::spell(symbol, image::kMaxDisplayName).qualified, displayName) != 0;
  const auto isPlain = [](char c) { return isAlphanumeric(c) || c == '_' || c == '$' || c == '.'; };
  return isWhole || symbol.size() > kMaxLiteral || !std::ranges::all_of(symbol, isPlain) ? displayName : symbol;
}

// Each kernel once, from the image that says most about it: a fatbin's PTX has types that its cubins lack.
std::vector<image::Kernel> distinctKernels(std::span<const image::Image> images) {
  std::vector<image::Kernel> kernels;
  std::unordered_map<std::string_view, std::size_t> indices;
  for (const image::Image& image : images) {
    for (const image::Kernel& kernel : image.description.kernels) {
      const auto [found, isNew] = indices.emplace(kernel.sourceSymbol, kernels.size());
      if (isNew) {
        kernels.push_back(kernel);
      } else if (knownKinds(kernel) > knownKinds(kernels[found->second])) {
        kernels[found->second] = kernel;
      }
    }
  }
  return kernels;
}

}  // namespace

std::string Param::argument(const Spelling& spelling) const {
  return spelling.makeArgument.empty() ? identifier : concat(spelling.makeArgument, '(', identifier, ')');
}

std::string toWords(std::string_view text) {
  std::string words;
  bool gap = false;
  for (const char c : text) {
    if (isAlphanumeric(c)) {
      if (gap && !words.empty()) words += '_';
      words += c;
    }
    gap = !isAlphanumeric(c);
  }
  return words;
}

std::string wrapList(std::string head, std::span<const std::string> items, std::string_view tail,
                     std::string_view continuation) {
  std::string out = std::move(head) + '(';
  std::size_t lineStart = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (out.size() - lineStart + items[i].size() + 2 > kLineWidth) {
      out += concat(continuation, '\n');
      lineStart = out.size();
      out += "      ";
    } else if (i > 0) {
      out += ' ';
    }
    out += concat(items[i], i + 1 < items.size() ? "," : "");
  }
  return concat(out, ')', tail, '\n');
}

std::vector<Stub> plan(std::span<const image::Image> images, const Options& options) {
  const std::vector<image::Kernel> kernels = distinctKernels(images);
  const image::KernelNames names(kernels);
  std::vector<Stub> stubs(kernels.size());
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    Stub& stub = stubs[k];
    stub.displayName = names.displayName(k);
    stub.kernelName = lastingName(kernels[k], stub.displayName);
    stub.summary = harmless(image::formatSignature(stub.displayName, kernels[k].signature));
    // The prefix keeps a parameter's name apart from keywords, macros and the stub's own variables.
    Scope scope(kMaxParamIdentifier);
    for (const image::Param& param : kernels[k].signature) {
      const std::string words = toWords(param.name);
      const std::string wanted = words.empty() ? concat("arg", stub.params.size()) : concat("arg_", words);
      stub.params.push_back({scope.claim(wanted), typeOf(param, options)});
    }
  }
  // Sorted, so that neither the names nor the text depend on the order inside an image.
  std::ranges::sort(stubs, {}, &Stub::displayName);
  Scope scope(kMaxIdentifier);
  scope.claim(options.unit);
  for (Stub& stub : stubs) {
    const std::string words = toWords(stub.displayName);
    stub.identifier = scope.claim(concat(options.prefix, '_', words.empty() ? "kernel" : words));
  }
  return stubs;
}

}  // namespace pka::cli::stubs
