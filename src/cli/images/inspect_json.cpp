// docs/images.md lists these keys. New keys may be added, but existing ones must never change.
#include <nlohmann/json.hpp>

#include "cli/images/inspect.h"
#include "image/demangle.h"

namespace pka::cli {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson toJson(const image::Param& param) {
  OrderedJson json{{"size", param.size}, {"kind", image::kindName(param.kind)}};
  if (!param.name.empty()) json["name"] = param.name.c_str();
  if (!param.type.empty()) json["type"] = param.type.c_str();
  return json;
}

OrderedJson toJson(const image::Kernel& kernel, const std::string& name) {
  OrderedJson params = OrderedJson::array();
  for (std::size_t i = 0; i < kernel.params.size(); ++i) {
    const image::ParamSource& source = kernel.sources[i];
    OrderedJson param = toJson(kernel.params[i]);
    param["from"] = image::sourceName(source.from);
    if (source.from == image::ParamSource::From::Argument) param["argument"] = source.index;
    params.push_back(std::move(param));
  }
  OrderedJson signature = OrderedJson::array();
  for (const image::Param& param : kernel.signature) signature.push_back(toJson(param));
  const image::LaunchRequirements& needs = kernel.requirements;
  return {{"name", name},
          {"symbol", kernel.symbol},
          {"source_symbol", kernel.sourceSymbol},
          {"aliases", kernel.aliases},
          {"params", std::move(params)},
          {"signature", std::move(signature)},
          {"block", needs.block},
          {"cluster", needs.cluster},
          {"max_threads", needs.maxThreads},
          {"sub_group_size", needs.subGroupSize},
          {"static_shared", needs.staticSharedBytes},
          {"dynamic_shared", needs.minDynamicSharedBytes}};
}

OrderedJson toJson(const InspectedImage& inspected) {
  const image::Description& description = inspected.description;
  OrderedJson kernels = OrderedJson::array();
  for (std::size_t i = 0; i < description.kernels.size(); ++i) {
    kernels.push_back(toJson(description.kernels[i], inspected.names[i]));
    if (!inspected.engines.empty()) kernels.back()["engine"] = inspected.engines[i];
  }
  OrderedJson variables = OrderedJson::array();
  for (const image::Variable& variable : description.variables) {
    variables.push_back(
        {{"name", image::demangle(variable.symbol).name}, {"symbol", variable.symbol}, {"size", variable.size}});
  }
  OrderedJson constants = OrderedJson::array();
  for (const image::SpecConstant& constant : description.specConstants)
    constants.push_back({{"id", constant.id}, {"size", constant.size}});
  return {{"format", image::formatName(description.format)},
          {"target", description.target},
          {"version", description.version},
          {"bytes", inspected.bytes},
          {"unit", inspected.unit},
          {"member", inspected.member},
          {"kernels", std::move(kernels)},
          {"variables", std::move(variables)},
          {"spec_constants", std::move(constants)}};
}

}  // namespace

std::string inspectionAsJson(const Inspection& inspection) {
  OrderedJson json{{"images", OrderedJson::array()}, {"skipped", inspection.skipped}};
  for (const InspectedImage& inspected : inspection.images) json["images"].push_back(toJson(inspected));
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace pka::cli
