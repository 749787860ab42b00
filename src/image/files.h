// Reads and writes whole files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "image/description.h"

namespace pka::image {

// Sees a regular file's first bytes and its size before the rest is read, and may throw.
using Preview = std::function<void(Bytes start, std::uint64_t bytes)>;

// Throws PKA_ERROR_NOT_FOUND, PKA_ERROR_INVALID_VALUE or PKA_ERROR_OUT_OF_MEMORY, naming the path and the cause.
std::vector<std::byte> readFile(const std::string& path, const Preview& preview = {});

// 1 for /dev/stdout, and the like for /dev/stderr, /dev/fd/N and /proc/self/fd/N.
std::optional<int> descriptorNamedBy(std::string_view path);

// Whoever opens `path` sees the old file or the whole new one, with the same permissions. These fail as readFile does.
// The first replaces whatever has that name; the second follows a link, and writes into a pipe, a device or an
// open descriptor.
void replaceFile(const std::string& path, Bytes content);
void writeFileAtomically(const std::string& path, Bytes content);

}  // namespace pka::image
