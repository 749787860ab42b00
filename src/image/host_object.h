// A host object is the image format for CPUs: a shared library made by `pka build`. It holds a record that describes
// each kernel, and the records are found through its symbol table.
#pragma once

#include <pka/kernel/host_abi.h>

#include <string_view>
#include <vector>

#include "image/description.h"

namespace pka::image {

class ElfFile;

// The target of the objects that this process can run.
#if defined(__x86_64__)
inline constexpr std::string_view kHostArchitecture = "x86_64";
#elif defined(__aarch64__)
inline constexpr std::string_view kHostArchitecture = "aarch64";
#else
inline constexpr std::string_view kHostArchitecture = "unknown";
#endif

struct HostObject {
  Description description;
  // Offsets from the address that the object is loaded at, in the description's order.
  std::vector<std::uint64_t> kernelRecords;
  std::vector<std::uint64_t> variableAddresses;
};

// These run no code from the file. They throw PKA_ERROR_INVALID_IMAGE.
HostObject readHostObject(Bytes file);
Description describeHostObject(Bytes file);

// Whether `pka build` made this library.
bool isHostObject(const ElfFile& elf);
bool isHostKernelRecord(std::string_view symbol);

}  // namespace pka::image
