// Keeps a slip on the command line, such as `-o *.cu`, from costing a file.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pka::cli {

// Whether writing to `output` would replace `other`, under any spelling. Neither needs to exist yet.
bool wouldReplace(const std::string& output, const std::string& other);
// Throws UsageError if it would.
void protectInput(const std::string& output, const std::string& input);

// An existing file, with any links followed.
struct OldFile {
  std::string extension;  // ".pka"
  std::string start;      // up to 64 KiB
};

// Finds a wrong path before the work is done, and before another output has been replaced. A file with content may be
// replaced only if `isEarlierOutput` takes it for one of the `kind` that is being written, as in "a bundle".
void checkOutput(const std::string& output, std::string_view kind,
                 const std::function<bool(const OldFile&)>& isEarlierOutput);
void checkBundleOutput(const std::string& output);

}  // namespace pka::cli
