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

  // The address at which the object was loaded.
  [[nodiscard]] virtual std::byte* base() const = 0;
};

// Loads with dlopen, so that debuggers and profilers see the code. The cost is that each such library holds a file
// descriptor, and that the system's loader visits every loaded library on each load and unload.
std::unique_ptr<Library> loadWithSystemLoader(image::Bytes object);
// How many libraries from loadWithSystemLoader are loaded now.
std::size_t systemLibraryCount();

// Maps and relocates the object without the system's loader, at a cost that does not depend on what else is loaded.
// Returns null if the object needs anything that `pka build` does not normally emit, such as the C++ library. The
// object must be for this machine's architecture.
std::unique_ptr<Library> loadPrivately(image::Bytes object);

}  // namespace pka::host
