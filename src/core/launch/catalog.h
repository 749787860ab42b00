// Finds the kernels and variables of one file on one device by name.
//
// A "unit" is the device code of one source file, which may come as several images for different targets. A library may
// have thousands of units. So the catalog reads only the names in each, and loads a unit into the driver when one of
// its kernels or variables is first asked for. A file with a single unit is loaded at once.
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

  // `file` need only stay valid during the call. If `storage` is not empty it must own those bytes, which saves a copy.
  // `origin` is put at the start of error messages.
  Catalog(Device& device, image::Bytes file, std::vector<std::byte> storage, const pkaModuleOptions_t& options,
          std::string origin);

  [[nodiscard]] Device& device() const { return *device_; }
  // The format and the target of the first image that suits the device.
  [[nodiscard]] image::Format format() const { return format_; }
  [[nodiscard]] const std::string& target() const { return target_; }

  // Counts only the kernels that have an image for the device. They have the lowest indices.
  [[nodiscard]] std::size_t kernelCount() const { return kernelCount_; }
  // Returns the kernel's index. If the kernel has no image for the device, throws an error that says why.
  [[nodiscard]] std::size_t findKernel(std::string_view name);
  Loaded<const Kernel&> kernel(std::size_t index);
  Loaded<const image::Variable&> variable(std::string_view name);

 private:
  struct Unit {
    std::span<const image::Entry> entries;
    std::shared_ptr<Program> program;
  };
  // Where a kernel or a variable is. `index` is only a hint: if the driver refuses the image that was listed, another
  // is loaded, and `symbol` is looked up in that.
  struct Place {
    std::uint32_t unit = 0;
    std::size_t index = 0;
    std::string symbol;
  };

  void openOneUnit(std::span<const image::Entry> entries, const pkaModuleOptions_t& options);
  void openUnits(bool addsUnitSuffixes, const pkaModuleOptions_t& options);
  void listKernels(std::vector<image::Image>& images, std::size_t fitting, bool addsUnitSuffixes);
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

  std::mutex mutex_;  // guards the members below
  std::vector<std::byte> file_;
  std::vector<image::Entry> entries_;
  std::unordered_map<std::uint32_t, Unit> units_;
  std::string buildOptions_;
  std::vector<pkaSpecConstant_t> specConstants_;
};

}  // namespace pka
