// In OpenCL and Level Zero a kernel object keeps its arguments between launches. This class remembers what the driver
// holds, so that a launch sets only the arguments that changed.
#pragma once

#include <pka/plugin.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace pka::plugin {

// Not thread-safe. Guard it with the lock that the driver's kernel object needs anyway.
class KernelArguments {
 public:
  enum class Passing : std::uint8_t {
    Value,
    Local,
    Address,  // a pointer that the driver only stores
    // A pointer that the driver looks up; set on every launch, since a new allocation may have the same address.
    Allocation,
  };

  // Parameters of kind pointer are passed as `pointers` says.
  KernelArguments(const pkaPluginKernelDesc_t& desc, Passing pointers) {
    std::uint32_t offset = 0;
    for (std::uint32_t index = 0; index < desc.paramCount; ++index) {
      Slot slot{offset, desc.params[index].size, Passing::Value};
      if (desc.params[index].kind == PKA_PARAM_POINTER) slot.passing = pointers;
      if (desc.params[index].kind == PKA_PARAM_LOCAL) slot = {offset, sizeof(std::uint64_t), Passing::Local};
      slots_.push_back(slot);
      offset += (slot.size + kAlignment - 1) / kAlignment * kAlignment;
    }
    values_.resize(offset);
  }

  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(slots_.size()); }
  void setPassing(std::uint32_t index, Passing passing) { slots_[index].passing = passing; }
  // Notes that the driver holds no argument any more.
  void forget() {
    for (Slot& slot : slots_) slot.current = false;
  }

  // Calls set(index, passing, size, value) for each argument that the driver does not hold yet. A local argument has
  // its count of bytes as size, and a null value. If set throws, that argument is set again next time.
  template <typename Setter>
  void update(void* const* params, const Setter& set) {
    for (std::uint32_t index = 0; index < count(); ++index) {
      Slot& slot = slots_[index];
      std::byte* held = values_.data() + slot.offset;
      if (slot.current && equal(held, params[index], slot.size)) continue;
      slot.current = false;
      std::memcpy(held, params[index], slot.size);
      if (slot.passing == Passing::Local) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, held, sizeof bytes);
        set(index, slot.passing, bytes, nullptr);
      } else {
        set(index, slot.passing, slot.size, held);
      }
      slot.current = slot.passing != Passing::Allocation;
    }
  }

 private:
  static constexpr std::uint32_t kAlignment = 16;  // drivers read a value as its own type, so it must be aligned

  struct Slot {
    std::uint32_t offset;
    std::uint32_t size;
    Passing passing;
    bool current = false;
  };

  // The two common sizes compile to one comparison.
  static bool equal(const void* left, const void* right, std::uint32_t size) {
    if (size == 8) return std::memcmp(left, right, 8) == 0;
    if (size == 4) return std::memcmp(left, right, 4) == 0;
    return std::memcmp(left, right, size) == 0;
  }

  std::vector<Slot> slots_;
  std::vector<std::byte> values_;
};

}  // namespace pka::plugin
