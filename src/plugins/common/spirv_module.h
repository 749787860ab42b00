// Reads and edits a SPIR-V module that libpka has checked. No edit changes what a kernel computes.
#pragma once

#include <pka/plugin.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace pka::plugin {

class SpirvModule {
 public:
  explicit SpirvModule(const pkaPluginImage_t& image);

  [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(words_)); }
  [[nodiscard]] bool callsPrintf() const;

  // Replaces the module's statement of its source language.
  void declareSourceAsOpenClCpp();

  // A kernel that has a twin (see image::kTwinPrefix) stops being an entry point, so that the driver does not compile
  // it.
  // The twin claims to work on vectors already, which keeps Intel's compiler from vectorising it.
  void keepOnlyTwins();

  enum class Body { Empty, VolatileStore };
  // Adds a function, and makes each kernel call it first.
  void beginKernelsWithCall(std::string_view name, Body body);

 private:
  std::vector<std::uint32_t> words_;
};

}  // namespace pka::plugin
