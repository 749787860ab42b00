// The statements of a piece of inline PTX. The parser knows the grammar, and nothing about any one instruction.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pka::compiler::ptx {

// PTX that is malformed, or that only an NVIDIA GPU can run.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Kind {
    Register,  // `name`, such as $0, t or %tid; `suffix` is what follows a dot, as in %tid.x and $1.b0
    Sink,      // _
    Integer,   // `bits`
    Float,     // `bits` of a float
    Double,    // `bits` of a double
    Vector,    // {parts}
    Pair,      // parts[0]|parts[1]
    Address,   // [parts[0] + bits]
  };

  Kind kind = Kind::Sink;
  std::string name{}, suffix{};
  std::uint64_t bits = 0;
  bool isNegated = false;  // !p
  std::vector<Operand> parts{};
};

struct Statement {
  enum class Kind { Instruction, Declaration, Label, Open, Close };

  Kind kind = Kind::Instruction;
  std::string text{};
  Operand guard{};     // a Sink if there is none
  std::string name{};  // the opcode or the label
  std::vector<std::string> modifiers{};
  // For a declaration, the registers. `bits` is n for t<n>, which declares t0 to t(n-1).
  std::vector<Operand> operands{};
};

std::vector<Statement> parse(std::string_view text);

}  // namespace pka::compiler::ptx
