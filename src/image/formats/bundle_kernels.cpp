// The .pka format, as docs/bundle-format.md defines it: an image's kernel table.
#include <algorithm>
#include <unordered_map>

#include "image/formats/bundle.h"
#include "image/limits.h"
#include "image/param_types.h"

namespace pka::image {
namespace {

using From = ParamSource::From;

constexpr std::array kSources{From::Argument, From::Zero, From::SharedMemory, From::Reports, From::GridCounter};
constexpr std::string_view kIntOrPointer = "int_or_pointer";
constexpr std::string_view kStruct = "struct";

std::string_view storedKind(const Param& param) {
  if (param.kind != ParamKind::Bytes) return kindName(param.kind);
  return param.isStruct ? kStruct : param.notFloat ? kIntOrPointer : kindName(param.kind);
}

std::string readName(MessageReader& table) {
  const std::string_view name = table.text();
  kSymbolBytes.check(name.size());
  return std::string(name.substr(0, name.find('\0')));
}

// An unknown kind, which a later version may have written, is read as Bytes.
Param readParam(MessageReader& table) {
  Param param;
  table.map([&](std::string_view key) {
    if (key == "size") param.size = table.number32();
    if (key == "name") param.name = readName(table);
    if (key == "type") param.type = readName(table);
    if (key != "kind") return;
    const std::string_view name = table.text();
    param.notFloat = name == kIntOrPointer;
    param.isStruct = name == kStruct;
    for (const ParamKind kind : {ParamKind::Pointer, ParamKind::Local, ParamKind::Int, ParamKind::Float}) {
      if (name == kindName(kind)) param.kind = kind;
    }
  });
  kParamBytes.check(param.size);
  if (param.type.size() > kLongestTypeName) param.type = {};
  followSourceType(param);
  return param;
}

ParamSource readSource(MessageReader& table) {
  ParamSource source;
  table.map([&](std::string_view key) {
    if (key == "index") source.index = table.number32();
    if (key != "from") return;
    const auto* const from = std::ranges::find(kSources, table.text(), sourceName);
    if (from == kSources.end()) refuse("the bundle is damaged or too new: a parameter has an unknown source");
    source.from = *from;
  });
  return source;
}

constexpr auto kIndices =
    std::to_array<std::pair<std::string_view, std::uint8_t IndexUse::*>>({{"threadIdx", &IndexUse::thread},
                                                                          {"blockIdx", &IndexUse::block},
                                                                          {"blockDim", &IndexUse::blockSize},
                                                                          {"gridDim", &IndexUse::gridSize}});

IndexUse readIndices(MessageReader& table) {
  IndexUse indices;
  table.map([&](std::string_view key) {
    for (const auto& [name, axes] : kIndices) {
      if (key == name) indices.*axes = table.number() & (IndexUse::kX | IndexUse::kY | IndexUse::kZ);
    }
  });
  return indices;
}

Kernel readKernel(MessageReader& table) {
  Kernel kernel;
  LaunchRequirements& requirements = kernel.requirements;
  const auto readList = [&](auto& list, const Limit& limit, auto readOne) {
    table.array([&] {
      limit.check(list.size() + 1);
      list.push_back(readOne(table));
    });
  };
  table.map([&](std::string_view key) {
    if (key == "symbol") kernel.symbol = readName(table);
    if (key == "source_symbol") kernel.sourceSymbol = readName(table);
    if (key == "aliases") readList(kernel.aliases, kAliases, readName);
    if (key == "signature") readList(kernel.signature, kParams, readParam);
    if (key == "sources") readList(kernel.sources, kParams, readSource);
    if (key == "block") requirements.block = table.triple();
    if (key == "cluster") requirements.cluster = table.triple();
    if (key == "max_threads") requirements.maxThreads = table.number32();
    if (key == "sub_group_size") requirements.subGroupSize = table.number32();
    if (key == "static_shared") requirements.staticSharedBytes = table.number32();
    if (key == "dynamic_shared") requirements.minDynamicSharedBytes = table.number32();
    if (key == "reads") kernel.indices = readIndices(table);
  });
  if (kernel.sourceSymbol.empty()) kernel.sourceSymbol = kernel.symbol;
  return kernel;
}

bool mapFitsCode(const Kernel& kernel) {
  if (kernel.sources.size() != kernel.params.size()) return false;
  for (std::size_t i = 0; i < kernel.params.size(); ++i) {
    const ParamSource& source = kernel.sources[i];
    const bool isLocal = kernel.params[i].kind == ParamKind::Local;
    if (source.from == From::Zero && isLocal) return false;
    const bool isAddress = source.from == From::Reports || source.from == From::GridCounter;
    if (isAddress && kernel.params[i].kind != ParamKind::Pointer) return false;
    if (source.from == From::SharedMemory && (!isLocal || i + 1 != kernel.params.size())) return false;
    if (source.from != From::Argument) continue;
    if (source.index >= kernel.signature.size()) return false;
    const Param& argument = kernel.signature[source.index];
    if (argument.size != kernel.params[i].size || (argument.kind == ParamKind::Local) != isLocal) return false;
  }
  return true;
}

// The pka that wrote the table may have read less from the code than this version does.
void refineFromCode(Kernel& kernel) {
  for (std::size_t i = 0; i < kernel.params.size(); ++i) {
    if (kernel.sources[i].from != From::Argument) continue;
    Param& argument = kernel.signature[kernel.sources[i].index];
    if (areCompatible(argument, kernel.params[i])) refine(argument, kernel.params[i]);
  }
  // makeImage has added the types from the image's own symbol, unless the table gives another one or restores
  // arguments.
  if (kernel.sourceSymbol != kernel.symbol || kernel.signature.size() > kernel.params.size())
    addTypesFromSymbol(kernel);
}

}  // namespace

MessageWriter writeKernelTable(std::span<const Kernel> kernels) {
  MessageWriter table;
  table.map(1).text("kernels").array(kernels.size());
  for (const Kernel& kernel : kernels) {
    table.map(kernel.indices ? 12 : 11).text("symbol").text(kernel.symbol);
    table.text("source_symbol").text(kernel.sourceSymbol != kernel.symbol ? kernel.sourceSymbol : "");
    table.text("aliases").array(kernel.aliases.size());
    for (const std::string& alias : kernel.aliases) table.text(alias);
    table.text("signature").array(kernel.signature.size());
    for (const Param& param : kernel.signature) {
      table.map(4).text("size").number(param.size).text("name").text(param.name);
      table.text("kind").text(storedKind(param)).text("type").text(param.type);
    }
    table.text("sources").array(kernel.sources.size());
    for (const ParamSource& source : kernel.sources) {
      table.map(2).text("from").text(sourceName(source.from));
      table.text("index").number(source.index);
    }
    const LaunchRequirements& requirements = kernel.requirements;
    table.text("block").triple(requirements.block).text("cluster").triple(requirements.cluster);
    table.text("max_threads").number(requirements.maxThreads).text("sub_group_size").number(requirements.subGroupSize);
    table.text("static_shared").number(requirements.staticSharedBytes);
    table.text("dynamic_shared").number(requirements.minDynamicSharedBytes);
    if (!kernel.indices) continue;
    table.text("reads").map(kIndices.size());
    for (const auto& [name, axes] : kIndices) table.text(name).number((*kernel.indices).*axes);
  }
  return table;
}

void applyKernelTable(std::vector<Kernel>& kernels, Bytes table) {
  std::unordered_map<std::string, Kernel*> pending(kernels.size());
  for (Kernel& kernel : kernels) pending.emplace(kernel.symbol, &kernel);
  std::uint64_t params = 0;
  MessageReader reader(table, "the bundle's kernel table");
  const auto applyNext = [&] {
    Kernel record = readKernel(reader);
    kImageParams.check(params += record.signature.size());
    const auto found = pending.extract(record.symbol);
    if (!found) refuse("the bundle is damaged: it lists ", abbreviate(record.symbol), ", which its code does not have");
    record.params = std::move(found.mapped()->params);
    record.isLocal = found.mapped()->isLocal;
    if (!record.indices) record.indices = found.mapped()->indices;
    if (!mapFitsCode(record)) {
      refuse("the bundle is damaged: its argument map for ", formatSignature(record.symbol, record.signature),
             " does not fit its code, which takes ", formatSignature("", record.params));
    }
    refineFromCode(record);
    *found.mapped() = std::move(record);
  };
  reader.map([&](std::string_view key) {
    if (key == "kernels") reader.array(applyNext);
  });
}

}  // namespace pka::image
