// Runs pka-compiler from inside someone else's program.
//
// That program may ignore SIGCHLD or reap every child, may have closed its standard streams, and may fork at any time.
// So, unlike runOrThrow, this relies on neither an exit status nor a pipe: all that the compiler says is in files.
#pragma once

#include <functional>
#include <string>

#include "compiler/driver/request.h"

namespace pka::compiler {

struct Compiled {
  std::string bundle;
  std::string warnings;
  std::string filesSeen;  // see driver/files_seen.h
};

// Called again and again during a wait. It throws to end the wait.
using WhileWaiting = std::function<void()>;

// The path of the pka-compiler that belongs to this library. Throws if there is none.
const std::string& compilerProgram();

Compiled runCompiler(Request request, const WhileWaiting& whileWaiting);

}  // namespace pka::compiler
