// The readers for vendors' containers (fatbins, offload bundles and offload binaries), and for the programs, libraries
// and archives that hold them.
#pragma once

#include <memory>
#include <optional>

#include "image/container.h"
#include "image/elf_file.h"

namespace pka::image {

// What the readers have found in a file so far.
struct Contents {
  // Adds the entries as the next unit. Does nothing if there are none.
  void addUnit(std::vector<Entry> unit);
  template <typename... Parts>
  void skip(const Parts&... parts) {
    skipped.push_back(concat(member, member.empty() ? "" : ": ", parts...));
  }

  // A cache of the offload bundle that was decompressed last. All of the file's entries share it.
  struct Expanded {
    const std::byte* from = nullptr;
    std::vector<std::byte> bytes;
  };

  std::shared_ptr<Expanded> expanded = std::make_shared<Expanded>();
  std::vector<Entry> entries;
  std::vector<std::string> skipped;
  std::string member;  // the archive member that is being read, if any
};

// Each of these reads the container at the start of `data`, and returns its size. They throw PKA_ERROR_INVALID_IMAGE.
std::size_t readFatbin(Bytes data, Contents& contents);
std::size_t readOffloadBundle(Bytes data, Contents& contents);
// Also reads the offload binaries that follow the first, since each holds the image for only one target.
std::size_t readOffloadBinaries(Bytes data, Contents& contents);

// Opens one part of a container, in any image format. A part that is not a usable image is reported as skipped, under
// `name`.
std::optional<Entry> openPart(std::string_view name, Bytes code, Contents& contents);
// The same for a part of an offload bundle, which has an id such as "hip-amdgcn-amd-amdhsa--gfx942".
std::optional<Entry> openBundledPart(std::string_view id, Bytes code, Contents& contents);

inline constexpr std::string_view kFatbinMagic = "\x50\xed\x55\xba";
inline constexpr std::string_view kOffloadBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr std::string_view kCompressedBundleMagic = "CCOB";
inline constexpr std::string_view kOffloadBinaryMagic = "\x10\xff\x10\xad";

bool startsVendorContainer(Bytes data);
// Reads containers that lie end to end, with or without padding. Any other bytes are reported as skipped.
void readVendorContainers(Bytes data, Contents& contents);
// Searches arbitrary data for containers, which may lie anywhere in it.
void findVendorContainers(Bytes data, Contents& contents);

// Whether the file is an object file, a library or a program for a CPU. A host object from `pka build` does not count.
bool isHostBinary(Bytes file);
void readHostBinary(const ElfFile& file, Contents& contents);
bool isArchive(Bytes file);
void readArchive(Bytes file, Contents& contents);
// The section of that name in an object file, or in each member of an archive. Other files have none.
std::vector<Bytes> findSections(Bytes file, std::string_view name);

}  // namespace pka::image
