#include "fuzz/targets.h"

#include <algorithm>

#include "image/byte_reader.h"
#include "image/compression.h"
#include "image/early_start.h"
#include "image/formats/bundle.h"
#include "image/formats/contents.h"
#include "image/formats/formats.h"
#include "image/names.h"
#include "image/pack.h"
#include "image/packing/argument_map.h"
#include "image/selection.h"

namespace pka::fuzz {
namespace {

using namespace image;

void promise(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

// What a launch relies on.
void checkKernels(const std::vector<Kernel>& kernels) {
  const KernelNames names(kernels);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const Kernel& kernel = kernels[i];
    const std::string& shown = names.displayName(i);
    promise(!shown.empty() && shown.size() <= kMaxDisplayName, "a display name is short");
    promise(names.find(shown) == i, "a display name finds its own kernel");
    promise(kernel.sources.size() == kernel.params.size(), "each parameter has a source");
    for (std::size_t p = 0; p < kernel.params.size(); ++p) {
      const ParamSource& source = kernel.sources[p];
      if (source.from != ParamSource::From::Argument) continue;
      promise(kernel.signature.at(source.index).size == kernel.params[p].size, "an argument has its parameter's size");
    }
  }
}

template <Format format>
void parseImage(Bytes input) {
  checkKernels(makeImage(format, {input.begin(), input.end()}).description.kernels);
}

// The CUDA plugin changes all PTX that libpka has accepted.
void parsePtx(Bytes input) {
  const Image image = makeImage(Format::Ptx, {input.begin(), input.end()});
  checkKernels(image.description.kernels);
  (void)allowEarlyStart(asText(image.code));
}

void checkEntries(const std::vector<Entry>& entries) {
  for (const Entry& entry : entries) checkKernels(entry.unpack().description.kernels);
  const DeviceTarget everything{UINT32_MAX, "", ""};
  promise(rankEntries(entries, everything).size() == entries.size(), "an unknown device is offered every image");
  for (const char* architecture : {"sm_90", "gfx942:sramecc+:xnack-"}) {
    try {
      promise(!rankEntries(entries, {UINT32_MAX, architecture, "8.5"}).empty(), "a ranking is never empty");
    } catch (const Error& error) {
      promise(error.code() == PKA_ERROR_NO_IMAGE_FOR_DEVICE, "ranking fails in one way");
    }
  }
}

template <auto read>
void parseContainer(Bytes input) {
  Contents contents;
  read(input, contents);
  if (contents.entries.empty()) refuse("it holds no image");
  checkEntries(contents.entries);
}

void parseHostBinary(Bytes input, Contents& contents) { readHostBinary(ElfFile(input), contents); }

// Mends the size and the checksum, or next to no input would get past them.
void parseBundle(Bytes input) {
  constexpr std::size_t kChecksumAt = 12;
  constexpr std::size_t kSizeAt = 16;
  std::vector<std::byte> file(input.begin(), input.end());
  if (const std::uint64_t size = file.size(); size >= kSizeAt + sizeof size) {
    std::memcpy(&file[kSizeAt], &size, sizeof size);
    const std::uint32_t sum = checksum(Bytes(file).subspan(kSizeAt));
    std::memcpy(&file[kChecksumAt], &sum, sizeof sum);
  }
  checkEntries(openBundle(file));
}

std::vector<Kernel> sampleKernels() {
  constexpr std::string_view kPtx = R"(.version 7.0 .target sm_70
      .entry _ZTS10saxpy_dead(.param .u32 n, .param .f32 a, .param .u64 x, .param .u64 y) {}
      .entry tile(.param .u64 out, .param .u64 scratch, .param .u64 .ptr .shared shared) {})";
  return unpackAll(asBytes(kPtx)).front().description.kernels;
}

void parseKernelTable(Bytes input) {
  std::vector<Kernel> kernels = sampleKernels();
  applyKernelTable(kernels, input);
  checkKernels(kernels);
}

void parseProperties(Bytes input) {
  std::vector<Kernel> kernels = sampleKernels();
  applyPropertyFile(kernels, input);
  checkKernels(kernels);
}

// A symbol on each line, and the last is also looked up.
void parseSymbols(Bytes input) {
  std::vector<Kernel> kernels;
  for (std::string_view text = asText(input); !text.empty();) kernels.push_back({std::string(takeLine(text))});
  checkKernels(kernels);
  if (!kernels.empty()) (void)KernelNames(std::span(kernels).first(kernels.size() - 1)).find(kernels.back().symbol);
}

// Any file at all; and whatever loads can be renamed and packed.
void packAnything(Bytes input) {
  Image image = openContainer(input).front().unpack();
  const std::vector<Kernel> kernels = image.description.kernels;
  const auto isNew = [](const Kernel& kernel) { return kernel.aliases.empty() && kernel.symbol != "new name"; };
  if (kernels.empty() || !std::ranges::all_of(kernels, isNew)) return;
  try {
    const std::vector<std::byte> bundle = packBundle({{"input", std::move(image)}}, {{"new name", kernels[0].symbol}});
    const std::vector<Kernel> packed = unpackAll(bundle).front().description.kernels;
    promise(packed.size() == kernels.size() && KernelNames(packed).find("new name") == 0,
            "a new name finds its kernel");
  } catch (const Error& error) {
    promise(false, error.what());
  }
}

constexpr auto kTargets = std::to_array<Target>({
    {"ptx", ".ptx", parsePtx},
    {"spirv", ".spv", parseImage<Format::Spirv>},
    {"cubin", ".cubin", parseImage<Format::Cubin>},
    {"hsaco", ".hsaco", parseImage<Format::Hsaco>},
    {"zebin", ".zebin", parseImage<Format::Zebin>},
    {"host_object", "", parseImage<Format::Host>},
    {"fatbin", ".fatbin", parseContainer<readVendorContainers>},
    {"offload_bundle", ".hipfb", parseContainer<readOffloadBundle>},
    {"offload_binary", ".offload", parseContainer<readOffloadBinaries>},
    {"host_binary", ".object", parseContainer<parseHostBinary>},
    {"archive", ".archive", parseContainer<readArchive>},
    {"embedded", ".object", parseContainer<findVendorContainers>},
    {"bundle", ".pka", parseBundle},
    {"kernel_table", "", parseKernelTable},
    {"properties", ".prop", parseProperties},
    {"symbols", "", parseSymbols},
    {"pack", ".ptx .spv .cu", packAnything},
});

}  // namespace

bool Target::run(Bytes input) const {
  constexpr std::size_t kLongestMessage = 2000;
  try {
    parse(input);
    return true;
  } catch (const Error& error) {
    promise(error.code() != PKA_ERROR_INTERNAL, error.what());
    promise(std::string_view(error.what()).size() <= kLongestMessage, "a message is short");
    return false;
  }
}

std::span<const Target> targets() { return kTargets; }

}  // namespace pka::fuzz
