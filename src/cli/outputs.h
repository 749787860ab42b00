// Checks output paths, so that a slip on the command line, such as `-o *.cu`, does not overwrite a valuable file.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pka::cli {

// Whether writing to `output` would replace `other`, however the two paths are spelled. Neither needs to exist yet.
bool wouldReplace(const std::string& output, const std::string& other);
// Throws UsageError if writing to `output` would replace `input`.
void protectInput(const std::string& output, const std::string& input);

// The existing file that an output would replace, with any links followed.
struct OldFile {
  std::string extension;  // ".pka"
  std::string start;      // the first bytes, up to 64 KiB
};

// Throws if `output` must not or cannot be written. Call it before doing the work and before replacing any other
// output. A file that is not empty may be replaced only if `isEarlierOutput` recognizes it as the kind of file being
// written. `kind` names that kind in the error, as in "a bundle".
void checkOutput(const std::string& output, std::string_view kind,
                 const std::function<bool(const OldFile&)>& isEarlierOutput);
void checkBundleOutput(const std::string& output);

}  // namespace pka::cli
