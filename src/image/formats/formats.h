// The readers of each format of image, for the rest of this folder. All throw PKA_ERROR_INVALID_IMAGE.
#pragma once

#include <optional>
#include <string>

#include "image/container.h"
#include "image/elf_file.h"

namespace pka::image {

// Returns nullopt for a container, and for a file that is not an image.
std::optional<Format> detectFormat(Bytes file);
// Checks and describes code of a known format, and removes what a driver would reject, such as a byte-order mark.
Image makeImage(Format format, std::vector<std::byte> code);
Entry openBareImage(Format format, Bytes file);
inline constexpr std::string_view kLtoIr =
    "LTO IR, the NVVM IR for link-time optimisation; link it first, with nvcc -dlink -cubin or nvJitLink";
// For a file that is not an image, says what it is and what to do about it: "a gzip file; decompress it".
std::string describeForeignFile(Bytes file);
[[noreturn]] void refuseForeignFile(Bytes file);

// These fill each kernel's symbol, params, requirements and any known indices; makeImage adds the rest.
Description describePtx(Bytes file);
Description describeCubin(const ElfFile& file);
Description describeHsaco(const ElfFile& file);
Description describeSpirv(Bytes file);
Description describeZebin(const ElfFile& file);

bool isPtx(Bytes file);
bool isSpirv(Bytes file);
bool isZebin(const Elf64_Ehdr& header);
void cleanPtx(std::vector<std::byte>& code);
void makeSpirvLittleEndian(std::vector<std::byte>& code);

// Whether the compiler made this variable for its own use, as it does for a string literal.
bool isCompilerGenerated(std::string_view variable);
// "gfx90a:xnack-" from "amdgcn-amd-amdhsa--gfx90a:xnack-"; empty if there is none.
std::string gfxTargetIn(std::string_view id);
// The number of threads in a block, capped at UINT32_MAX.
std::uint32_t threadsIn(const std::array<std::uint32_t, 3>& block);

}  // namespace pka::image
