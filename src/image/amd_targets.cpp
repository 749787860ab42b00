#include "image/amd_targets.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace pka::image {
namespace {

constexpr std::uint32_t kProcessorBits = 0xff;
constexpr std::uint32_t kGenericVersionBits = 0xff000000;
constexpr unsigned char kAbiOfVersion5 = 3;
constexpr unsigned char kAbiOfVersion6 = 4;

constexpr std::string_view kGfx9 = "gfx9-generic";
constexpr std::string_view kGfx9x4 = "gfx9-4-generic";
constexpr std::string_view kGfx10x1 = "gfx10-1-generic";
constexpr std::string_view kGfx10x3 = "gfx10-3-generic";
constexpr std::string_view kGfx11 = "gfx11-generic";
constexpr std::string_view kGfx12 = "gfx12-generic";

// As LLVM 22's "User Guide for AMDGPU Backend" lists them. A name says nothing of the family: gfx908 and gfx90a have
// none.
constexpr auto kProcessors = std::to_array<AmdProcessor>({{0x28, "gfx801"},
                                                          {0x29, "gfx802"},
                                                          {0x2a, "gfx803"},
                                                          {0x2b, "gfx810"},
                                                          {0x2c, "gfx900", kGfx9},
                                                          {0x2d, "gfx902", kGfx9},
                                                          {0x2e, "gfx904", kGfx9},
                                                          {0x2f, "gfx906", kGfx9},
                                                          {0x30, "gfx908"},
                                                          {0x31, "gfx909", kGfx9},
                                                          {0x3f, "gfx90a"},
                                                          {0x32, "gfx90c", kGfx9},
                                                          {0x40, "gfx940"},
                                                          {0x4b, "gfx941"},
                                                          {0x4c, "gfx942", kGfx9x4},
                                                          {0x4f, "gfx950", kGfx9x4},
                                                          {0x33, "gfx1010", kGfx10x1},
                                                          {0x34, "gfx1011", kGfx10x1},
                                                          {0x35, "gfx1012", kGfx10x1},
                                                          {0x42, "gfx1013", kGfx10x1},
                                                          {0x36, "gfx1030", kGfx10x3},
                                                          {0x37, "gfx1031", kGfx10x3},
                                                          {0x38, "gfx1032", kGfx10x3},
                                                          {0x39, "gfx1033", kGfx10x3},
                                                          {0x3e, "gfx1034", kGfx10x3},
                                                          {0x3d, "gfx1035", kGfx10x3},
                                                          {0x45, "gfx1036", kGfx10x3},
                                                          {0x41, "gfx1100", kGfx11},
                                                          {0x46, "gfx1101", kGfx11},
                                                          {0x47, "gfx1102", kGfx11},
                                                          {0x44, "gfx1103", kGfx11},
                                                          {0x43, "gfx1150", kGfx11},
                                                          {0x4a, "gfx1151", kGfx11},
                                                          {0x55, "gfx1152", kGfx11},
                                                          {0x58, "gfx1153", kGfx11},
                                                          {0x48, "gfx1200", kGfx12},
                                                          {0x4e, "gfx1201", kGfx12},
                                                          {0x49, "gfx1250"},
                                                          {0x5a, "gfx1251"},
                                                          {0x51, kGfx9},
                                                          {0x54, kGfx11},
                                                          {0x59, kGfx12},
                                                          {0x5f, kGfx9x4},
                                                          {0x52, kGfx10x1},
                                                          {0x53, kGfx10x3}});

}  // namespace

const AmdProcessor* findAmdProcessor(std::uint32_t elfFlags) {
  const auto* const found = std::ranges::find(kProcessors, elfFlags & kProcessorBits, &AmdProcessor::number);
  return found != kProcessors.end() ? found : nullptr;
}

const AmdProcessor* findAmdProcessor(std::string_view target) {
  const auto* const found = std::ranges::find(kProcessors, processorOf(target), &AmdProcessor::name);
  return found != kProcessors.end() ? found : nullptr;
}

void relabelAsVersion5(std::span<std::byte> codeObject, std::string_view architecture) {
  Elf64_Ehdr header{};
  if (codeObject.size() < sizeof header) return;
  std::memcpy(&header, codeObject.data(), sizeof header);
  const AmdProcessor* built = findAmdProcessor(header.e_flags);
  const AmdProcessor* actual = findAmdProcessor(architecture);
  if (header.e_ident[EI_ABIVERSION] != kAbiOfVersion6 || built == nullptr || actual == nullptr) return;
  if (built != actual && built->name != actual->generic) return;
  header.e_ident[EI_ABIVERSION] = kAbiOfVersion5;
  header.e_flags = (header.e_flags & ~(kProcessorBits | kGenericVersionBits)) | actual->number;
  std::memcpy(codeObject.data(), &header, sizeof header);
}

}  // namespace pka::image
