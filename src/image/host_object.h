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

inline constexpr std::string_view kHostVersionSymbol = "pkaHostObjectVersion";
inline constexpr std::string_view kHostRecordPrefix = "__pka_kernel_";
// An object from `pka build --check` has this symbol, which is a dialect::CheckTables, and its target has this suffix.
inline constexpr std::string_view kHostChecksSymbol = "pkaHostChecks";
inline constexpr std::string_view kCheckedSuffix = "-checked";

// Addresses count from the address that the object is loaded at.
struct HostRecord {
  std::uint64_t address = 0;
  dialect::HostEngines engines{};
  std::string engineNote;  // how the kernel runs, and why, in words
};

struct HostObject {
  Description description;
  // Both are in the description's order.
  std::vector<HostRecord> records;
  std::vector<std::uint64_t> variableAddresses;
  std::uint64_t checksAddress = 0;  // of kHostChecksSymbol, or 0
};

// These run no code from the file. They throw PKA_ERROR_INVALID_IMAGE.
HostObject readHostObject(Bytes file);
Description describeHostObject(Bytes file);

// Whether `pka build` made this library.
bool isHostObject(const ElfFile& elf);

}  // namespace pka::image
