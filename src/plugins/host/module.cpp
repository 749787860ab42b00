#include <sys/resource.h>

#include <unordered_map>

#include "image/elf_file.h"
#include "image/names.h"
#include "plugins/host/engine.h"
#include "plugins/host/library.h"
#include "plugins/host/vector_code.h"
#include "support/error.h"

namespace pka::host {
namespace {

constexpr std::size_t kFewLibraries = 64;

// Debuggers and profilers see only what the system's loader loads, but that loader gets slow with many libraries. So it
// is used for the first few objects and for those with debug information, and only while these hold fewer than half of
// the allowed file descriptors.
bool shouldUseSystemLoader(image::Bytes object) {
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  if (systemLibraryCount() >= descriptors.rlim_cur / 2) return false;
  return systemLibraryCount() < kFewLibraries || image::ElfFile(object).section(".debug_info") != nullptr;
}

std::unique_ptr<Library> loadLibrary(image::Bytes object) {
  std::unique_ptr<Library> library = shouldUseSystemLoader(object) ? nullptr : loadPrivately(object);
  return library ? std::move(library) : loadWithSystemLoader(object);
}

image::HostObject readForThisMachine(image::Bytes bytes) {
  image::HostObject object = image::readHostObject(bytes);
  if (!object.description.target.starts_with(image::kHostArchitecture)) {
    fail(PKA_ERROR_NO_IMAGE_FOR_DEVICE, "the host object is for ", object.description.target, ", but this machine is ",
         image::kHostArchitecture, "; build it here with `pka build`");
  }
  return object;
}

}  // namespace

std::string Kernel::displayName() const {
  return image::KernelNames(module->kernels).displayName(description - module->kernels.data());
}

struct Module::Loaded {
  explicit Loaded(image::Bytes bytes) : object(readForThisMachine(bytes)), library(loadLibrary(bytes)) {}

  image::HostObject object;
  std::unique_ptr<Library> library;
  std::unordered_map<std::string_view, Kernel> kernels;
  std::unordered_map<std::string_view, std::span<std::byte>> variables;
};

Module::Module(image::Bytes object) : loaded_(std::make_unique<Loaded>(object)) {
  const auto& [description, records, variableAddresses, checksAddress] = loaded_->object;
  std::byte* base = loaded_->library->base();
  const dialect::HostInstructionSet widest = widestInstructionSet();
  for (std::size_t i = 0; i < description.kernels.size(); ++i) {
    const std::byte* record = base + records[i].address;
    Kernel& kernel = loaded_->kernels[description.kernels[i].symbol];
    kernel = {&description.kernels[i], &description, reinterpret_cast<const dialect::HostKernel*>(record)->entry,
              records[i].engines.flags};
    const auto* codes = reinterpret_cast<const dialect::HostVectorCode*>(record + sizeof(dialect::HostKernel) +
                                                                         sizeof(dialect::HostEngines));
    for (const dialect::HostVectorCode& code : std::span(codes, records[i].engines.vectorCodeCount)) {
      if (code.instructionSet <= widest) kernel.vectorCodes.push_back(code);
    }
  }
  for (std::size_t i = 0; i < description.variables.size(); ++i) {
    const image::Variable& variable = description.variables[i];
    loaded_->variables[variable.symbol] = {base + variableAddresses[i], variable.size};
  }
}

Module::~Module() = default;

const void* Module::checkTables() const {
  const std::uint64_t address = loaded_->object.checksAddress;
  return address != 0 ? loaded_->library->base() + address : nullptr;
}

const image::Description& Module::description() const { return loaded_->object.description; }

const Kernel* Module::findKernel(std::string_view symbol) const {
  const auto found = loaded_->kernels.find(symbol);
  return found != loaded_->kernels.end() ? &found->second : nullptr;
}

std::span<std::byte> Module::findVariable(std::string_view symbol) const {
  const auto found = loaded_->variables.find(symbol);
  return found != loaded_->variables.end() ? found->second : std::span<std::byte>();
}

}  // namespace pka::host
