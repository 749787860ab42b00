// The prelude is pka/kernel.h with the standard headers that it includes. Parsing it takes ten times as long as parsing
// a small source, so it is precompiled when pka is built, once for each C++ standard.
//
// A source gets the precompiled prelude only where parsing the headers would give the same. Otherwise, as when a header
// has changed or a macro of the user's would configure one, they are parsed.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class CompilerInvocation;
}  // namespace clang

namespace pka::compiler {

// Turns an invocation for any source into the one that precompiles the prelude, and returns a description of its
// options.
std::string askForPrelude(clang::CompilerInvocation& invocation);
// Writes the prelude into the compiler's folder.
std::unique_ptr<clang::ASTConsumer> makePreludeWriter(clang::CompilerInstance& instance, const std::string& options);

// If a precompiled prelude fits, this makes the instance load it, and returns what `resumeAfterPrelude` needs.
std::optional<std::string> usePrelude(clang::CompilerInstance& instance);
// Call this when the prelude has been loaded. It adds what differs from one compilation to the next.
void resumeAfterPrelude(clang::CompilerInstance& instance, const std::string& includes);

}  // namespace pka::compiler
