#include "image/source_facts.h"

#include "image/param_types.h"
#include "support/error.h"

namespace pka::image {

void addSourceFacts(Kernel& kernel, const SourceFacts& facts) {
  std::vector<Param>& signature = kernel.signature;
  const bool endsWithShared = signature.size() == facts.params.size() + 1 && signature.back().kind == ParamKind::Local;
  if (signature.size() != facts.params.size() && !endsWithShared) {
    fail(PKA_ERROR_ARGUMENT_MISMATCH, "the source declares ", facts.params.size(),
         " parameters, but the compiled kernel is ", formatSignature(kernel.symbol, signature));
  }
  for (std::size_t i = 0; i < facts.params.size(); ++i) {
    const SourceParam& source = facts.params[i];
    Param& param = signature[i];
    if (!source.name.empty()) param.name = source.name;
    if (source.isStruct) param = {.size = param.size, .name = param.name, .isStruct = true, .type = param.type};
    if (!source.type.empty()) setType(param, source.type);
  }
  if (facts.indices) kernel.indices = facts.indices;
}

}  // namespace pka::image
