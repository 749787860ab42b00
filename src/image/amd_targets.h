// AMD's processors, and the generic targets that each stand for a family of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace pka::image {

struct AmdProcessor {
  std::uint32_t number;  // the low byte of a code object's e_flags
  std::string_view name;
  std::string_view generic;  // the generic target whose code it runs too, if there is one
};

// Both return null for a processor that pka does not know. A target may have features, as in "gfx90a:xnack-".
const AmdProcessor* findAmdProcessor(std::uint32_t elfFlags);
const AmdProcessor* findAmdProcessor(std::string_view target);

// "gfx90a" for "gfx90a:xnack-".
inline std::string_view processorOf(std::string_view target) { return target.substr(0, target.find(':')); }

// Rewrites the ELF header of a version 6 code object as that of version 5, and a generic target as the processor of
// `architecture`. Version 6 only added the generic targets, so the code stays valid, and a runtime that knows neither
// can load it. Leaves other versions, and code that does not run on that processor, as they are.
void relabelAsVersion5(std::span<std::byte> codeObject, std::string_view architecture);

}  // namespace pka::image
