#include "cli/stubs/stubs.h"

#include <algorithm>
#include <unordered_map>

#include "image/source_type.h"
#include "image/spellings.h"
#include "support/text.h"

namespace pka::cli::stubs {
namespace {

constexpr std::size_t kMaxSummary = 100;
constexpr std::size_t kLineWidth = 116;

constexpr Type kBool{{"int", "pkaArgBool"}, {"logical", "pka_arg"}};
constexpr Type kI8{{"int8_t", "pkaArgI8"}, {"integer(c_int8_t)", "pka_arg"}};
constexpr Type kI16{{"int16_t", "pkaArgI16"}, {"integer(c_int16_t)", "pka_arg"}};
constexpr Type kI32{{"int32_t", "pkaArgI32"}, {"integer(c_int32_t)", "pka_arg"}};
constexpr Type kI64{{"int64_t", "pkaArgI64"}, {"integer(c_int64_t)", "pka_arg"}};
constexpr Type kF16{{"uint16_t", "pkaArgF16"}, {"integer(c_int16_t)", "pka_arg_half"}};
constexpr Type kBF16{{"uint16_t", "pkaArgBF16"}, {"integer(c_int16_t)", "pka_arg_bfloat16"}};
constexpr Type kF32{{"float", "pkaArgF32"}, {"real(c_float)", "pka_arg"}};
constexpr Type kF64{{"double", "pkaArgF64"}, {"real(c_double)", "pka_arg"}};
constexpr Type kBuffer{{"pkaBuffer_t", "pkaArgBuffer"}, {"type(pka_buffer)", "pka_arg"}};
constexpr Type kAddress{{"const void*", "pkaArgPointer"}, {"type(c_ptr)", "pka_arg"}};
constexpr Type kLocal{{"uint32_t", "pkaArgLocal"}, {"class(*)", "pka_arg_local_memory"}};
// For a struct or an unknown type. The caller builds the launch argument, and the launch checks it.
constexpr Type kUnknown{{"pkaArg_t", ""}, {"type(pka_argument)", ""}};

Type integerType(std::uint32_t size) {
  return size == 1 ? kI8 : size == 2 ? kI16 : size == 4 ? kI32 : size == 8 ? kI64 : kUnknown;
}

Type typeOf(const image::Param& param, const Options& options) {
  const std::uint32_t element = image::readSourceType(param.type).element;
  switch (param.kind) {
    case image::ParamKind::Pointer:
      return options.rawPointers ? kAddress : kBuffer;
    case image::ParamKind::Local:
      return kLocal;
    case image::ParamKind::Int:
      return element == PKA_ARG_BOOL ? kBool : integerType(param.size);
    case image::ParamKind::Float:
      if (element == PKA_ARG_BF16) return kBF16;
      return param.size == 2 ? kF16 : param.size == 4 ? kF32 : param.size == 8 ? kF64 : kUnknown;
    case image::ParamKind::Bytes:
      break;
  }
  // An eight-byte parameter that is not a float could be an integer or a pointer.
  return param.notFloat && param.size < 8 ? integerType(param.size) : kUnknown;
}

// Replaces any character that could end a comment, continue its line, or mean something to a preprocessor.
std::string safeForComment(std::string_view text) {
  std::string out;
  for (const char c : text.substr(0, kMaxSummary)) {
    out += isAlphanumeric(c) || std::string_view(" _,.:<>()[]-+").find(c) != std::string_view::npos ? c : '_';
  }
  return text.size() > kMaxSummary ? out + "..." : out;
}

// Lists each kernel once, merging what all images say about it. For example, a fatbin's PTX has types that its cubins
// lack.
std::vector<image::Kernel> distinctKernels(std::span<const image::Image> images) {
  std::vector<image::Kernel> kernels;
  std::unordered_map<std::string_view, std::size_t> indices;
  for (const image::Image& image : images) {
    for (const image::Kernel& kernel : image.description.kernels) {
      const auto [found, isNew] = indices.emplace(kernel.sourceSymbol, kernels.size());
      if (isNew) {
        kernels.push_back(kernel);
        continue;
      }
      std::vector<image::Param>& signature = kernels[found->second].signature;
      if (!std::ranges::equal(signature, kernel.signature, image::areCompatible)) continue;
      for (std::size_t i = 0; i < signature.size(); ++i) image::refine(signature[i], kernel.signature[i]);
    }
  }
  return kernels;
}

}  // namespace

std::string Param::argument(const Spelling& spelling) const {
  return spelling.makeArgument.empty() ? identifier : concat(spelling.makeArgument, '(', identifier, ')');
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

std::vector<Stub> plan(std::span<const image::Image> images, const Options& options, const image::SkipReport& skipped) {
  std::vector<image::Kernel> kernels = distinctKernels(images);
  // Skip kernels that differ only in their unit suffix: linking the units in another order would swap their stubs.
  std::erase_if(kernels, [&](const image::Kernel& kernel) {
    if (!kernel.aliases.empty() || image::splitOffUnit(kernel.sourceSymbol).second.empty()) return false;
    skipped(concat("the kernel '", abbreviate(kernel.sourceSymbol),
                   "', since another unit has a kernel of that name; give it an alias with pka pack --name"));
    return true;
  });
  std::vector<KernelName> names;
  names.reserve(kernels.size());
  for (const image::Kernel& kernel : kernels) names.push_back(nameOf(kernel));
  std::vector<std::string> identifiers = identifyStubs(names, options.prefix, options.unit);

  std::vector<Stub> stubs(kernels.size());
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    const std::vector<image::Param>& signature = kernels[k].signature;
    Stub& stub = stubs[k];
    stub.identifier = std::move(identifiers[k]);
    stub.title = safeForComment(names[k].name);
    stub.summary = safeForComment(image::formatSignature(names[k].name, signature));
    stub.kernelName = std::move(names[k].exact);
    for (std::string& identifier : identifyParams(signature)) {
      stub.params.push_back({std::move(identifier), typeOf(signature[stub.params.size()], options)});
    }
  }
  // Sort, so that the output does not depend on the order of the kernels in an image.
  std::ranges::sort(stubs, {}, &Stub::identifier);
  return stubs;
}

}  // namespace pka::cli::stubs
