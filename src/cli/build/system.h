// Running compilers, and the files that they work on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pka::cli::build {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct ProgramResult {
  bool succeeded = false;
  std::string output;  // stdout and stderr together
};

// `command` starts with the program's path. No shell is involved.
ProgramResult runProgram(const Arguments& command);
// A name is looked up in PATH, and a path is only checked. Empty if there is no such program.
std::string findProgram(const std::string& name);

bool fileExists(const std::string& path);
// The folder that holds a file, with links resolved.
std::string realFolderOf(const std::string& path);
std::string readText(const std::string& path);
void writeText(const std::string& path, std::string_view text);
// Empty if it is not set.
std::string environmentValue(const char* name);

// Removed, with its contents, at the end of its life.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::string file(std::string_view name) const;

 private:
  std::string path_;
};

}  // namespace pka::cli::build
