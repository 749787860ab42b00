// A host object's code and data, loaded into this process.
#pragma once

#include <cstdint>
#include <memory>

#include "image/description.h"

namespace pka::host {

class Library {
 public:
  Library() = default;
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  virtual ~Library() = default;

  // Where the object's address 0 lies.
  [[nodiscard]] virtual std::byte* base() const = 0;
};

// Through dlopen, so that debuggers and profilers see the code. But each such library holds a file descriptor, and the
// system's loader visits every loaded library whenever one comes or goes.
std::unique_ptr<Library> loadWithSystemLoader(image::Bytes object);
// How many of those exist.
std::size_t systemLibraryCount();

// Maps and relocates the object without the system's loader, at a cost that does not depend on what else is loaded.
// Null if the object needs more than what `pka build` normally emits for x86-64, such as the C++ library.
std::unique_ptr<Library> loadPrivately(image::Bytes object);

}  // namespace pka::host
