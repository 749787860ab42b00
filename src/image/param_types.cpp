#include "image/param_types.h"

#include <algorithm>

#include "image/demangle.h"
#include "image/source_type.h"
#include "support/text.h"

namespace pka::image {
namespace {

// Leaves out the arguments of a long template, which no check needs.
std::string shorten(std::string_view type) {
  if (type.size() <= kLongestTypeName) return std::string(type);
  const std::size_t open = type.find('<');
  const std::size_t close = type.rfind('>');
  if (open == std::string_view::npos || close == std::string_view::npos) return "";
  const std::string shortened = concat(type.substr(0, open), "<...", type.substr(close));
  return shortened.size() <= kLongestTypeName ? shortened : "";
}

void addType(Param& param, std::string_view spelling) {
  if (param.type.empty()) setType(param, spelling);
}

bool isUnknownName(std::string_view spelling) {
  const SourceType type = readSourceType(spelling);
  return !type.isPointer && type.form == SourceType::Form::Named;
}

// A template's symbol has "Traits<T>::type" as it was written, and that may stand for a number or a pointer.
bool mayBeAlias(const Demangled& function, std::string_view spelling) {
  const bool isTemplate = !function.returnType.empty();
  return isTemplate && spelling.find("::") != std::string_view::npos && isUnknownName(spelling);
}

}  // namespace

void setType(Param& param, std::string_view spelling) {
  // A template argument keeps its top-level const, which a function parameter's type does not have.
  if (spelling.ends_with(" const")) spelling.remove_suffix(std::string_view(" const").size());
  param.type = shorten(spelling);
  followSourceType(param);
}

void addOpenClType(Param& param, std::string_view spelling) {
  const SourceType type = readSourceType(spelling);
  if (type.form == SourceType::Form::Vector && type.lanes == 3) {
    // OpenCL C's float3 is the compiler's vector of 16 bytes, and not CUDA's struct of 12.
    const std::size_t three = spelling.rfind('3');
    addType(param, concat(spelling.substr(0, three), " __vector(3)", spelling.substr(three + 1)));
  } else if (!isUnknownName(spelling)) {
    addType(param, spelling);
  }
}

void addTypesFromSymbol(Kernel& kernel) {
  if (std::ranges::none_of(kernel.signature, &SharedText::empty, &Param::type)) return;
  const Demangled function = demangle(kernel.sourceSymbol);
  if (!function.paramsAreCertain) return;
  const std::vector<std::string>& types = *function.params;
  const auto add = [&](Param& param, const std::string& type) {
    if (!mayBeAlias(function, type)) addType(param, type);
  };
  // SPIR-V takes dynamic shared memory as one more parameter than the source has.
  const bool endsWithShared = !kernel.params.empty() && kernel.params.back().kind == ParamKind::Local &&
                              kernel.params.size() == types.size() + 1;
  if (kernel.params.size() == types.size() || endsWithShared) {
    for (std::size_t i = 0; i < types.size(); ++i) {
      const ParamSource& source = kernel.sources[i];
      if (source.from == ParamSource::From::Argument) add(kernel.signature[source.index], types[i]);
    }
  } else if (kernel.signature.size() == types.size()) {  // the compiler dropped or added some
    for (std::size_t i = 0; i < types.size(); ++i) add(kernel.signature[i], types[i]);
  }
}

}  // namespace pka::image
