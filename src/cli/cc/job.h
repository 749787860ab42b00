// The steps of one run of `pka cc`.
#pragma once

#include <optional>
#include <set>

#include "cli/cc/invocation.h"
#include "compiler/driver/system.h"

namespace pka::cli::cc {

// Each step writes a temporary file, and returns its path. So a failure leaves the user's old output as it was.
class Job {
 public:
  explicit Job(const Invocation& invocation) : invocation_(invocation) {}

  struct Compiled {
    std::string file;
    std::set<std::string> filesRead;
  };
  Compiled compileObject(const Input& source);
  // PTX or a cubin, as the invocation's phase says.
  Compiled compileNvidiaImage(const Input& source);

  // `objects` may include static libraries. With no relocatable device code among them, the object is an empty one.
  std::string linkDeviceCode(const Arguments& objects);
  std::string link(Arguments objects);
  std::string archive(const Arguments& objects);

 private:
  Compiled compileCuda(const std::string& source);
  Compiled compileWithHostCompiler(const Input& source);
  std::optional<std::string> linkRelocatableCode(const Arguments& objects);
  std::string keep(const std::string& file);
  std::string saveBundle(compiler::Built built);
  compiler::Build cudaBuild();
  [[nodiscard]] std::string hostCompiler() const;
  void runTool(const Arguments& command) const;
  std::string newFile(std::string_view extension);

  const Invocation& invocation_;
  compiler::TemporaryFolder folder_;
  std::optional<compiler::Build> cudaBuild_;
  int filesMade_ = 0;
};

// The folders in which a link looks for CUDA's libraries, as -L options.
Arguments runtimeLibraryFolders();

}  // namespace pka::cli::cc
