// Reads and writes whole files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "image/description.h"

namespace pka::image {

// Called with a regular file's first bytes and its size, before the rest is read. It may throw to refuse the file.
using Preview = std::function<void(Bytes start, std::uint64_t bytes)>;

// Throws PKA_ERROR_NOT_FOUND, PKA_ERROR_INVALID_VALUE or PKA_ERROR_OUT_OF_MEMORY, naming the path and the cause.
std::vector<std::byte> readFile(const std::string& path, const Preview& preview = {});

// The file descriptor that a path stands for, if the path is /dev/stdout, /dev/stderr, /dev/fd/N or /proc/self/fd/N.
std::optional<int> descriptorNamedBy(std::string_view path);

// The path at the end of a chain of symbolic links, which need not exist.
std::string followLinks(const std::string& path);

// Both replace a file atomically and keep its permissions: a reader sees either the old file or the whole new one. They
// throw the same errors as readFile. replaceFile replaces whatever has that name, even a link. writeFileAtomically
// follows a link, and writes straight into a pipe, a device or an open descriptor.
void replaceFile(const std::string& path, Bytes content);
void writeFileAtomically(const std::string& path, Bytes content);

}  // namespace pka::image
