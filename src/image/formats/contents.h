// The readers of vendors' containers, and of the programs, libraries and archives that hold them.
#pragma once

#include <memory>
#include <optional>

#include "image/container.h"
#include "image/elf_file.h"

namespace pka::image {

// What the readers have found in a file so far.
struct Contents {
  // Does nothing with an empty one.
  void addUnit(std::vector<Entry> unit);
  template <typename... Parts>
  void skip(const Parts&... parts) {
    skipped.push_back(concat(member, member.empty() ? "" : ": ", parts...));
  }

  // The compressed offload bundle that was read last, which all the entries share.
  struct Expanded {
    const std::byte* from = nullptr;
    std::vector<std::byte> bytes;
  };

  std::shared_ptr<Expanded> expanded = std::make_shared<Expanded>();
  std::vector<Entry> entries;
  std::vector<std::string> skipped;
  std::string member;  // of an archive, while it is being read
};

// Each of these reads the container at the start of `data`, and returns its size. They throw PKA_ERROR_INVALID_IMAGE.
std::size_t readFatbin(Bytes data, Contents& contents);
std::size_t readOffloadBundle(Bytes data, Contents& contents);
// Also reads those that follow it, since each holds one target's image.
std::size_t readOffloadBinaries(Bytes data, Contents& contents);

// For a container's part of any format. If that is no usable image, it is reported as skipped, under `name`.
std::optional<Entry> openPart(std::string_view name, Bytes code, Contents& contents);
// The same for a part of an offload bundle, which has an id such as "hip-amdgcn-amd-amdhsa--gfx942".
std::optional<Entry> openBundledPart(std::string_view id, Bytes code, Contents& contents);

inline constexpr std::string_view kFatbinMagic = "\x50\xed\x55\xba";
inline constexpr std::string_view kOffloadBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr std::string_view kCompressedBundleMagic = "CCOB";
inline constexpr std::string_view kOffloadBinaryMagic = "\x10\xff\x10\xad";

bool startsVendorContainer(Bytes data);
// For containers end to end, with or without padding. Anything else between or after them is reported as skipped.
void readVendorContainers(Bytes data, Contents& contents);
// For data of any kind, in which containers may lie anywhere.
void findVendorContainers(Bytes data, Contents& contents);

// An object file, a library or a program for a CPU, but no host object from `pka build`.
bool isHostBinary(Bytes file);
void readHostBinary(const ElfFile& file, Contents& contents);
bool isArchive(Bytes file);
void readArchive(Bytes file, Contents& contents);

}  // namespace pka::image
