// Errors in the user's sources. A fault in pka itself is a std::logic_error.
#pragma once

#include <stdexcept>
#include <string>

#include "compiler/driver/request.h"

namespace llvm {
class DILocation;
class Value;
}  // namespace llvm

namespace pka::compiler {

// The source does something that the target cannot.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws a Refusal that starts with the place in the user's sources: "k.cu:7:3: error: ...". The place of an
// instruction is its own line, that of a function its first line, and that of a variable or a declaration the line of
// one use.
[[noreturn]] void refuse(const llvm::Value& place, const std::string& reason);

// The innermost place that is not in a header of pka's or of the system's.
const llvm::DILocation* usersOwn(const llvm::DILocation* place);

// The name of a function or a variable as the source spells it, cut short if it is very long.
std::string sourceName(const llvm::Value& symbol);

}  // namespace pka::compiler
