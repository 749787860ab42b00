// What a compilation saw of the file system, so that its result can be reused for as long as all of that is the same.
//
// A list of the files that were read is not enough, since a new header may come to hide one of them. So the places
// where a file was looked for in vain are kept too.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace pka::compiler {

// Several threads may use it at once. A relative path is resolved anew at each check.
class FilesSeen {
 public:
  void addAbsent(const std::string& path);
  // Only whether there is a file or a folder mattered.
  void addPresence(const std::string& path);
  // Call this before the file is read. It returns what `addText` needs.
  static std::uint64_t stampOf(const std::string& path);
  void addText(const std::string& path, std::uint64_t stamp, std::string_view text);
  void addListing(const std::string& folder);
  // A program or library. These are too large to read at each check, so they are known by their size and time.
  void addTool(const std::string& path);

  [[nodiscard]] std::string encode() const;
  // Whether all that `encode` listed is still the same.
  static bool areUnchanged(std::string_view encoded);
  // The same, and it adds them to this list. `base` goes before each relative path.
  bool adoptIfUnchanged(std::string_view encoded, const std::string& base);

 private:
  enum class Kind : std::uint64_t { Presence, Text, Listing, Tool };
  // `value` is what must stay the same, and is 0 for a missing file. While a text's `stamp` is the same, so is the
  // text.
  struct Facts {
    Kind kind;
    std::uint64_t value;
    std::uint64_t stamp;
  };

  static Facts look(const char* path, const Facts& earlier);
  static bool check(std::string_view encoded, const std::string& base, FilesSeen* adopter);
  void add(const std::string& path, const Facts& facts);

  mutable std::mutex mutex_;
  std::multimap<std::string, Facts> facts_;
};

// The list to which pka-compiler adds everything that it looks at.
FilesSeen& filesSeenByThisProcess();

}  // namespace pka::compiler
