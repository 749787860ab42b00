// Finds the built-in indices that the functions of a SPIR-V module read.
#pragma once

#include <map>

#include "image/formats/call_graph.h"
#include "image/formats/spirv_stream.h"

namespace pka::image::spirv {

// It follows a built-in variable through a load to the components that are taken from it. Any other use of the variable
// or of the loaded vector makes the function's indices unknown.
class IndexReader {
 public:
  void visit(const Instruction& in);
  // Call after the last instruction. Functions are identified by their ids.
  const CallGraph<std::uint32_t>& finish();

 private:
  struct BuiltIn {
    std::optional<IndexUse> alongX;  // what reading its first component means; empty if unknown
    bool isVector = false;
  };

  void visitDeclaration(const Instruction& in);
  void visitCode(const Instruction& in);
  void read(const BuiltIn& builtIn, std::uint32_t axis);
  void checkOperands(const Instruction& in);

  CallGraph<std::uint32_t> graph_;
  std::map<std::uint32_t, BuiltIn> variables_;
  std::map<std::uint32_t, BuiltIn> loaded_;  // the vectors that the current function has loaded
  std::map<std::uint32_t, std::uint32_t> axisConstants_;
  std::optional<std::uint32_t> function_;
  bool hasBody_ = false;
};

}  // namespace pka::image::spirv
