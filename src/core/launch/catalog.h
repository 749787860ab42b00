// The kernels and variables of one file on one device, by name.
//
// A library has a unit of device code for each source file, and may have thousands. So the catalog reads only the names
// in each, and gives a unit to the driver when one of its kernels or variables is first asked for. A file with a single
// unit is loaded at once.
#pragma once

#include <unordered_map>

#include "core/launch/program.h"
#include "image/names.h"

namespace pka {

class Catalog {
 public:
  template <typename T>
  struct Loaded {
    std::shared_ptr<Program> program;
    T value;
  };

  // `file` is needed during the call only. `storage` may hold it, which spares a copy. `origin` starts messages.
  Catalog(Device& device, image::Bytes file, std::vector<std::byte> storage, const pkaModuleOptions_t& options,
          std::string origin);

  [[nodiscard]] Device& device() const { return *device_; }
  // Of the first image that the device takes.
  [[nodiscard]] image::Format format() const { return format_; }
  [[nodiscard]] const std::string& target() const { return target_; }

  // The kernels that have an image for the device come first, and only they are counted.
  [[nodiscard]] std::size_t kernelCount() const { return kernelCount_; }
  // For one of the others, throws the reason why it cannot run.
  [[nodiscard]] std::size_t findKernel(std::string_view name);
  Loaded<const Kernel&> kernel(std::size_t index);
  Loaded<const image::Variable&> variable(std::string_view name);

 private:
  struct Unit {
    std::span<const image::Entry> entries;
    std::shared_ptr<Program> program;
  };
  // Where a kernel or a variable is. The driver may refuse the image that was listed, so the symbol decides.
  struct Place {
    std::uint32_t unit = 0;
    std::size_t index = 0;
    std::string symbol;
  };

  void openOneUnit(std::span<const image::Entry> entries, const pkaModuleOptions_t& options);
  void openUnits(bool marksNamesakes, const pkaModuleOptions_t& options);
  void listKernels(std::vector<image::Image>& images, std::size_t fitting, bool marksNamesakes);
  void listVariables(std::span<const image::Image> images);
  [[nodiscard]] std::string noteOnSkipped() const;  // ends a message about a missing name or image
  void releaseFile();
  std::shared_ptr<Program> load(std::uint32_t unit);
  template <typename Find>
  std::size_t find(std::string_view name, const std::vector<Place>& places, const Find& findIndex) const;

  Ref<Device> device_;
  std::string origin_;
  std::vector<std::string> skipped_;
  image::Format format_ = image::Format::Ptx;
  std::string target_;

  std::vector<image::Kernel> kernels_;  // only their names
  std::vector<Place> kernelPlaces_;
  std::size_t kernelCount_ = 0;
  std::optional<image::KernelNames> names_;
  std::vector<image::Variable> variables_;
  std::vector<Place> variablePlaces_;

  std::mutex mutex_;  // for the rest
  std::vector<std::byte> file_;
  std::vector<image::Entry> entries_;
  std::unordered_map<std::uint32_t, Unit> units_;
  std::string buildOptions_;
  std::vector<pkaSpecConstant_t> specConstants_;
};

}  // namespace pka
