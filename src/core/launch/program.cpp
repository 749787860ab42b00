#include "core/launch/program.h"

#include <algorithm>

#include "core/launch/arguments.h"
#include "core/log.h"
#include "core/memory/memory_pool.h"
#include "core/service.h"
#include "core/transfer/copy.h"
#include "image/selection.h"

namespace pka {
namespace {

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
    return image::rankEntries(entries, {info.formats, info.architecture, info.ptxVersion});
  } catch (const Error& error) {
    fail(error.code(), device.selector(), ": ", error.what(), *info.imageAdvice != '\0' ? "\n" : "", info.imageAdvice);
  }
}

bool anotherImageMayDo(pkaResult_t code) {
  return code == PKA_ERROR_INVALID_IMAGE || code == PKA_ERROR_NO_IMAGE_FOR_DEVICE || code == PKA_ERROR_NOT_SUPPORTED;
}

}  // namespace

std::shared_ptr<Program> Program::load(Device& device, image::Bytes file, const pkaModuleOptions_t& options) {
  if (options.specConstantCount != 0 && options.specConstants == nullptr) {
    fail(PKA_ERROR_INVALID_VALUE, "specConstantCount is ", options.specConstantCount, ", but specConstants is null");
  }
  const std::vector<image::Entry> entries = image::openContainer(file);
  device.native();
  const std::vector<std::size_t> ranked = rankFor(device, entries);
  pkaResult_t code = PKA_ERROR_NO_IMAGE_FOR_DEVICE;
  std::string refusals;
  for (const std::size_t index : ranked) {
    const image::Entry& entry = entries[index];
    image::Image unpacked = entry.unpack();  // a damaged file is an error, whatever else it holds
    const std::string title = concat(image::formatName(entry.format), " for ", abbreviate(entry.target));
    try {
      std::shared_ptr<Program> program(new Program(device, std::move(unpacked), options), reclaimer::Retire());
      log(PKA_LOG_INFO, device.selector(), " loaded ", title);
      return program;
    } catch (const Error& error) {
      if (ranked.size() == 1 || !anotherImageMayDo(error.code())) throw;
      log(PKA_LOG_INFO, device.selector(), " refused ", title, ": ", error.what());
      code = error.code();
      refusals += concat("\n  ", title, ": ", error.what());
    }
  }
  fail(code, "none of the ", ranked.size(), " images that suit ", device.selector(), " would load:", refusals);
}

Program::Program(Device& device, image::Image image, const pkaModuleOptions_t& options)
    : device_(device),
      description_(std::move(image.description)),
      names_(description_.kernels),
      kernels_(description_.kernels.size()) {
  checkSpecConstants(description_, {options.specConstants, options.specConstantCount});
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
                               options.specConstants,
                               options.specConstantCount};
  device.check(device.api().moduleLoad(&native_, device.native(), &given));
}

Program::~Program() {
  kernels_.clear();
  device_->api().moduleDestroy(native_);
}

const Kernel& Program::kernel(std::size_t index) {
  const std::lock_guard lock(mutex_);
  if (!kernels_[index]) {
    device_->throwIfLost();
    kernels_[index] =
        std::make_unique<Kernel>(*device_, native_, description_.kernels[index], names_.displayName(index), isSpirv());
  }
  return *kernels_[index];
}

std::span<std::byte> Program::variable(std::string_view name) {
  const image::Variable& variable = description_.variables[image::findVariable(description_.variables, name)];
  device_->throwIfLost();
  void* pointer = nullptr;
  std::uint64_t bytes = variable.size;
  if (device_->has(PKA_FEATURE_VARIABLES)) {
    device_->check(device_->api().moduleGetVariable(&pointer, &bytes, native_, variable.symbol.c_str()));
  } else if (device_->has(PKA_FEATURE_HOST_ADDRESSES) && !variable.locator.empty()) {
    pointer = runLocator(variable.locator);
  } else {
    fail(PKA_ERROR_NOT_SUPPORTED, "the driver of ", device_->selector(), " cannot give the address of the variable ",
         abbreviate(name), device_->has(PKA_FEATURE_HOST_ADDRESSES) ? "; build the image with pka build" : "");
  }
  return {static_cast<std::byte*>(pointer), bytes};
}

// Asks the code itself, through a kernel that stores the variable's address.
void* Program::runLocator(const std::string& symbol) {
  const image::Param out{sizeof(void*), image::ParamKind::Pointer};
  const image::Kernel description{symbol, symbol, {}, {out}, {out}, {image::ParamSource{}}};
  const Kernel locator(*device_, native_, description, "variable look-up", isSpirv());
  const Allocation result(*device_, PKA_MEMORY_DEVICE, sizeof(void*));
  const std::array args{pkaArgPointer(result.pointer())};
  pkaPluginLaunch_t launch{sizeof launch, 0, locator.native(), {1, 1, 1}, {1, 1, 1}};
  BoundArguments bound;
  bound.bind(launch, locator, args);
  void* address = nullptr;
  runNow(*device_, [&](Sink& sink) {
    sink.launch(launch);
    copyRow(sink, &address, PKA_MEMORY_PAGEABLE, result.pointer(), PKA_MEMORY_DEVICE, sizeof address);
  });
  return address;
}

}  // namespace pka
