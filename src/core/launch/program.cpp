#include "core/launch/program.h"

#include <algorithm>
#include <cstring>

#include "core/base/log.h"
#include "core/queue/service_queue.h"
#include "image/elf_file.h"
#include "image/selection.h"
#include "image/spirv_conventions.h"

namespace pka {
namespace {

bool anotherImageMayLoad(pkaResult_t code) {
  return code == PKA_ERROR_INVALID_IMAGE || code == PKA_ERROR_NO_IMAGE_FOR_DEVICE || code == PKA_ERROR_NOT_SUPPORTED;
}

image::DeviceTarget targetOf(const Device& device) {
  const pkaPluginDeviceInfo_t& info = device.info();
  return {info.formats, info.architecture, info.ptxVersion};
}

// NVIDIA's driver provides printf as the function vprintf.
bool callsDriversPrintf(image::Format format, image::Bytes code) {
  constexpr std::string_view kName = "vprintf";
  const auto mentionsIt = [&](image::Bytes text) {
    return !text.empty() && memmem(text.data(), text.size(), kName.data(), kName.size()) != nullptr;
  };
  if (format != image::Format::Cubin) return format == image::Format::Ptx && mentionsIt(code);
  const image::ElfFile cubin(code);
  return std::ranges::any_of(cubin.sections(), [&](const image::ElfSection& section) {
    return section.header.sh_type == SHT_STRTAB && mentionsIt(section.data);
  });
}

void runInitialiser(const Program& program) {
  const image::Kernel description{.symbol = image::kSpirvInitialiser};
  const Kernel initialiser(program.device(), program.native(), description, "initial values", true);
  const pkaPluginLaunch_t launch{sizeof launch, 0, initialiser.native(), {1, 1, 1}, {1, 1, 1}};
  runNow(program.device(), [&](CommandTarget& target) { target.launch(launch); });
}

}  // namespace

void checkSpecConstants(const image::Description& description, std::span<const pkaSpecConstant_t> constants) {
  if (constants.empty()) return;
  if (description.format != image::Format::Spirv) {
    fail(PKA_ERROR_NOT_SUPPORTED, "specialization constants need SPIR-V, and this image is ",
         image::formatName(description.format));
  }
  for (const pkaSpecConstant_t& given : constants) {
    const auto known = std::ranges::find(description.specConstants, given.id, &image::SpecConstant::id);
    if (known == description.specConstants.end()) {
      std::vector<std::uint32_t> ids;
      ids.reserve(description.specConstants.size());
      for (const image::SpecConstant& each : description.specConstants) ids.push_back(each.id);
      fail(PKA_ERROR_NOT_FOUND, "the image has no specialization constant ", given.id, "; it has ",
           ids.empty() ? "none" : abbreviate(join(ids, ", ")));
    }
    if (known->size != given.size) {
      fail(PKA_ERROR_INVALID_VALUE, "specialization constant ", given.id, " has ", known->size, " bytes, but ",
           given.size, " were given");
    }
  }
}

std::vector<std::size_t> rankFor(const Device& device, std::span<const image::Entry> entries) {
  const pkaPluginDeviceInfo_t& info = device.info();
  try {
    return image::rankEntries(entries, targetOf(device));
  } catch (const Error& error) {
    fail(error.code(), device.selector(), ": ", error.what(), *info.imageAdvice != '\0' ? "\n" : "", info.imageAdvice);
  }
}

std::shared_ptr<Program> Program::load(Device& device, std::span<const image::Entry> entries,
                                       const pkaModuleOptions_t& options, Constants constants) {
  device.native();
  const std::vector<std::size_t> ranked = rankFor(device, entries);
  const std::string tooNew = image::explainTooNewPtx(entries, targetOf(device));
  pkaResult_t code = PKA_ERROR_NO_IMAGE_FOR_DEVICE;
  std::string refusals;
  for (const std::size_t index : ranked) {
    const image::Entry& entry = entries[index];
    bool isIntact = false;  // a damaged image is an error, even if the file has others that would load
    try {
      image::Image unpacked = entry.unpack();
      isIntact = true;
      std::shared_ptr<Program> program(new Program(device, std::move(unpacked), options, constants),
                                       reclaimer::Retire());
      if (program->description().hasInitialiser) runInitialiser(*program);
      log(PKA_LOG_INFO, device.selector(), " loaded ", entry.title());
      return program;
    } catch (const Error& error) {
      isIntact |= dynamic_cast<const image::UnusableImage*>(&error) != nullptr;
      if (!isIntact || (ranked.size() == 1 && tooNew.empty()) || !anotherImageMayLoad(error.code())) throw;
      log(PKA_LOG_INFO, device.selector(), " refused ", entry.title(), ": ", error.what());
      code = error.code();
      refusals += concat("\n  ", entry.title(), ": ", error.what());
    }
  }
  if (!tooNew.empty()) {
    fail(PKA_ERROR_NO_IMAGE_FOR_DEVICE, device.selector(), ": ", tooNew, "\nNo other image would load:", refusals);
  }
  fail(code, "none of the ", ranked.size(), " images that suit ", device.selector(), " would load:", refusals);
}

Program::Program(Device& device, image::Image image, const pkaModuleOptions_t& options, Constants constants)
    : device_(device), description_(std::move(image.description)), kernels_(description_.kernels.size()) {
  std::vector<pkaSpecConstant_t> values(options.specConstants, options.specConstants + options.specConstantCount);
  if (constants == Constants::ThoseItHas && isSpirv()) {
    std::erase_if(values, [&](const pkaSpecConstant_t& value) {
      return std::ranges::count(description_.specConstants, value.id, &image::SpecConstant::id) == 0;
    });
  }
  checkSpecConstants(description_, values);
  if (callsDriversPrintf(description_.format, image.code)) device.markPrinting();
  const std::size_t bytes = image.code.size();
  if (description_.format == image::Format::Ptx) {
    image.code.reserve(bytes + 1);
    image.code.push_back(std::byte{0});
  }
  const bool hasBuildOptions = options.buildOptions != nullptr && !trim(options.buildOptions).empty();
  const pkaPluginImage_t given{sizeof given,
                               static_cast<std::uint32_t>(description_.format),
                               image.code.data(),
                               bytes,
                               hasBuildOptions ? options.buildOptions : nullptr,
                               values.data(),
                               static_cast<std::uint32_t>(values.size())};
  device.check(device.api().moduleLoad(&native_, device.native(), &given));
}

Program::~Program() {
  kernels_.clear();
  device_->api().moduleDestroy(native_);
}

std::size_t Program::indexOfKernel(std::string_view symbol, std::size_t likely) const {
  const std::vector<image::Kernel>& kernels = description_.kernels;
  if (likely < kernels.size() && kernels[likely].sourceSymbol == symbol) return likely;
  const auto found = std::ranges::find(kernels, symbol, &image::Kernel::sourceSymbol);
  if (found == kernels.end()) failNotFound("kernel", symbol);
  return static_cast<std::size_t>(found - kernels.begin());
}

void Program::failNotFound(std::string_view noun, std::string_view symbol) const {
  fail(PKA_ERROR_NOT_FOUND, "the ", image::formatName(description_.format), " for ", abbreviate(description_.target),
       ", which is the best image that ", device_->selector(), " accepts, lacks the ", noun, ' ', abbreviate(symbol));
}

const Kernel& Program::kernel(std::size_t index, std::string_view displayName) {
  const std::lock_guard lock(mutex_);
  if (!kernels_[index]) {
    device_->throwIfLost();
    const image::Kernel& description = description_.kernels[index];
    const std::string name(displayName.empty() ? description.symbol : displayName);
    kernels_[index] = std::make_unique<Kernel>(*device_, native_, description, name, isSpirv());
  }
  return *kernels_[index];
}

const image::Variable& Program::variable(std::string_view symbol) const {
  const auto found = std::ranges::find(description_.variables, symbol, &image::Variable::symbol);
  if (found == description_.variables.end()) failNotFound("variable", symbol);
  return *found;
}

}  // namespace pka
