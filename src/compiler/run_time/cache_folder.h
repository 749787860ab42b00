// The folder that holds the cache. Loading an entry runs its code, so nobody but the user may be able to write there.
//
// Nothing here throws for a fault of the file system, since compiling works without a cache.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/system_files.h"

namespace pka::compiler {

struct CachePlace {
  std::string parent;  // may be shared with other users
  std::string name;    // of the private folder in it
};

// The best comes first.
std::vector<CachePlace> cachePlaces();

class CacheFolder {
 public:
  // Creates the folder if need be. Returns nothing unless it is the user's own, and closed to others.
  static std::optional<CacheFolder> open(const CachePlace& place);

  [[nodiscard]] bool isWritable() const;
  // Takes open(2)'s flags. The result is invalid unless this is a plain file of the user's own.
  [[nodiscard]] Descriptor openFile(const std::string& name, int flags) const;
  // Readers see the old file or the whole new one. To stay within `limit` bytes, it removes those used least recently.
  void replaceFile(const std::string& name, std::string_view content, std::uint64_t limit) const;
  void removeFile(const std::string& name) const;

 private:
  explicit CacheFolder(Descriptor folder) : folder_(std::move(folder)) {}

  void makeRoom(std::uint64_t blocks, std::uint64_t mostBlocks) const;
  [[nodiscard]] std::uint64_t removeOldestFiles(std::uint64_t blocksToKeep) const;

  Descriptor folder_;
};

}  // namespace pka::compiler
