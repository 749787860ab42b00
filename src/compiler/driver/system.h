// Running compilers, and the files that they work on.
#pragma once

#include <string>
#include <string_view>

#include "compiler/driver/request.h"

namespace pka::compiler {

// Runs a program, and returns what it wrote to stdout and stderr. If it fails, that is the exception's message.
// `command` starts with the program's path, and no shell is involved. A deferred interruption kills the program.
std::string runOrThrow(const Arguments& command);
// Spells a path so that no program takes it for an option.
std::string asOperand(const std::string& path);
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

}  // namespace pka::compiler
