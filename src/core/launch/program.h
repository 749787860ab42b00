// A Program is an image that a driver has loaded. Modules, kernels, launches, graphs and variables share ownership of
// it. When the last of them is gone, the reclaimer unloads it after the work submitted to the device so far.
#pragma once

#include "core/launch/kernel.h"
#include "core/queue/reclaimer.h"
#include "image/container.h"

namespace pka {

// Indices of the entries that may run on the device, best first. Throws if there is none.
std::vector<std::size_t> rankFor(const Device& device, std::span<const image::Entry> entries);
// Throws unless the image has each of the constants, with that size.
void checkSpecConstants(const image::Description& description, std::span<const pkaSpecConstant_t> constants);

class Program final : public Resource {
 public:
  // Which of the options' specialization constants the image gets. ThoseItHas is for a file with several units, where
  // the other constants may belong to other units.
  enum class Constants { All, ThoseItHas };

  // Loads the best image that the driver accepts. All entries must belong to one unit (see catalog.h).
  static std::shared_ptr<Program> load(Device& device, std::span<const image::Entry> entries,
                                       const pkaModuleOptions_t& options, Constants constants = Constants::All);

  Program(Device& device, image::Image image, const pkaModuleOptions_t& options, Constants constants);
  ~Program() override;

  [[nodiscard]] Device& device() const override { return *device_; }
  [[nodiscard]] const image::Description& description() const { return description_; }
  [[nodiscard]] pkaPluginModule_t native() const { return native_; }
  [[nodiscard]] bool isSpirv() const { return description_.format == image::Format::Spirv; }

  // Finds a kernel by its sourceSymbol, trying the index `likely` first. Throws PKA_ERROR_NOT_FOUND.
  [[nodiscard]] std::size_t indexOfKernel(std::string_view symbol, std::size_t likely = 0) const;
  // Creates the kernel on first use, since that is when a driver may compile or load it.
  const Kernel& kernel(std::size_t index, std::string_view displayName = {});
  // Throws PKA_ERROR_NOT_FOUND.
  [[nodiscard]] const image::Variable& variable(std::string_view symbol) const;

 private:
  [[noreturn]] void failNotFound(std::string_view noun, std::string_view symbol) const;

  Ref<Device> device_;
  image::Description description_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Kernel>> kernels_;
  pkaPluginModule_t native_ = nullptr;
};

}  // namespace pka
