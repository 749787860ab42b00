// For the tests that use the host's engine without libpka.
#pragma once

#include <map>

#include "image/container.h"
#include "image/host_object.h"

#include "support/files.h"

namespace pka::test {

// The image for this architecture in one of this folder's bundles.
inline const std::vector<std::byte>& hostObjectOf(const std::string& bundle) {
  static std::map<std::string, std::vector<std::byte>> objects;
  std::vector<std::byte>& object = objects[bundle];
  if (!object.empty()) return object;
  const std::vector<std::byte> file = image::readFile(besideExecutable("dialect/" + bundle + ".pka"));
  for (const image::Entry& entry : image::openContainer(file)) {
    if (entry.target == image::kHostArchitecture) object = entry.unpack().code;
  }
  return object;
}

}  // namespace pka::test
