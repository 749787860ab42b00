// Reads AMD's code objects, versions 3 and later, as LLVM's "User Guide for AMDGPU Backend" defines them.
#include "image/amd_targets.h"
#include "image/formats/formats.h"
#include "image/limits.h"
#include "image/message_pack.h"
#include "image/param_types.h"

namespace pka::image {
namespace {

constexpr unsigned kHsaAbi = 64;
constexpr std::uint32_t kMetadataNote = 32;

// Only hand-written and version 3 objects need this; all others name their target in the metadata.
std::string targetFromFlags(std::uint32_t flags, unsigned version) {
  const AmdProcessor* processor = findAmdProcessor(flags);
  if (processor == nullptr) refuse("the HSACO names no target, and its processor ", hex(flags & 0xffU), " is unknown");
  std::string target(processor->name);
  // Version 3 has one bit for each feature, and cannot tell "off" from "not there". Later versions have two bits, which
  // mean absent, any, off and on.
  const auto addFeature = [&](std::string_view name, unsigned oldBit, unsigned shift) {
    const unsigned setting = version == 3 ? (flags >> oldBit & 1U) * 3 : flags >> shift & 3U;
    if (setting >= 2) target += concat(':', name, setting == 3 ? '+' : '-');
  };
  addFeature("sramecc", 9, 10);
  addFeature("xnack", 8, 8);
  return target;
}

void readArgument(MessageReader& metadata, std::vector<Param>& params) {
  Param param;
  std::string_view valueKind;
  std::string_view type;
  metadata.map([&](std::string_view key) {
    if (key == ".size") param.size = metadata.number32();
    if (key == ".name") param.name = metadata.text();
    if (key == ".value_kind") valueKind = metadata.text();
    if (key == ".type_name") type = metadata.text();
  });
  if (valueKind.starts_with("hidden_")) return;
  if (valueKind == "global_buffer" && param.size == 8) param.kind = ParamKind::Pointer;
  if (valueKind == "dynamic_shared_pointer") param = {0, ParamKind::Local, false, param.name};
  if (valueKind == "by_value" || param.kind == ParamKind::Pointer) addOpenClType(param, type);
  params.push_back(std::move(param));
  kParams.check(params.size());
}

Kernel readKernelMetadata(MessageReader& metadata) {
  Kernel kernel;
  LaunchRequirements& requirements = kernel.requirements;
  metadata.map([&](std::string_view key) {
    if (key == ".name") kernel.symbol = metadata.text();
    if (key == ".args") metadata.array([&] { readArgument(metadata, kernel.params); });
    if (key == ".reqd_workgroup_size") requirements.block = metadata.triple();
    if (key == ".max_flat_workgroup_size") requirements.maxThreads = metadata.number32();
    if (key == ".wavefront_size") requirements.subGroupSize = metadata.number32();
    if (key == ".group_segment_fixed_size") requirements.staticSharedBytes = metadata.number32();
  });
  return kernel;
}

void readMetadata(Description& description, std::uint64_t& params, Bytes note) {
  MessageReader metadata(note, "the HSACO's metadata");
  metadata.map([&](std::string_view key) {
    if (key == "amdhsa.target") description.target = gfxTargetIn(metadata.text());
    if (key == "amdhsa.kernels") {
      metadata.array([&] {
        description.kernels.push_back(readKernelMetadata(metadata));
        kSymbols.check(description.kernels.size());
        kImageParams.check(params += description.kernels.back().params.size());
      });
    }
  });
}

}  // namespace

std::string gfxTargetIn(std::string_view id) {
  const std::size_t start = id.find("-gfx");
  return start == std::string_view::npos ? "" : std::string(id.substr(start + 1, 64));
}

Description describeHsaco(const ElfFile& file) {
  const Elf64_Ehdr& header = file.header();
  const unsigned version = header.e_ident[EI_ABIVERSION] + 2U;
  if (header.e_type != ET_DYN) throw UnusableImage("this is an unlinked AMD GPU object; link it with 'ld.lld -shared'");
  if (header.e_ident[EI_OSABI] != kHsaAbi)
    throw UnusableImage("this AMD GPU code is for a graphics driver; build it for amdgcn-amd-amdhsa");
  if (version == 2)
    throw UnusableImage(
        "this is an AMD code object of version 2, which has no readable metadata; build it with "
        "-mcode-object-version=5");

  Description description{.format = Format::Hsaco, .version = std::to_string(version)};
  bool hasMetadata = false;
  std::uint64_t params = 0;
  for (const ElfNote& note : file.notes()) {
    if (note.owner != "AMDGPU" || note.type != kMetadataNote) continue;
    readMetadata(description, params, note.data);
    hasMetadata = true;
  }
  if (!hasMetadata) refuse("the HSACO has no metadata note, so its kernels' arguments are unknown");
  if (description.target.empty()) description.target = targetFromFlags(header.e_flags, version);
  for (const ElfSymbol& symbol : file.symbols(SHT_DYNSYM)) {
    if (symbol.type() == STT_OBJECT && symbol.isDefined() && !symbol.name.ends_with(".kd") &&
        !isCompilerGenerated(symbol.name)) {
      description.variables.push_back({std::string(symbol.name), symbol.entry.st_size});
    }
  }
  return description;
}

}  // namespace pka::image
