// Indices such as `min(x + 1, n - 1)`, `i % n` and `i / n` are regular in all warps but those at an edge. So they are
// taken to be regular, and a few scalar instructions check that for each warp. A load through such an index is then a
// plain one, and a gather only where the guess is wrong.
#pragma once

#include <optional>

#include "compiler/host/vector/pattern.h"

namespace pka::compiler::host {

class WarpBuilder;

struct Guess {
  Pattern pattern;
  unsigned operand;  // the one that the result follows
};

// Returns nothing if there is no good guess, or if the instruction is regular without one.
std::optional<Guess> guessFor(const llvm::Instruction& instruction, PatternLookup patternOf);

// Sets the instruction's bases, and whether they are right.
void checkGuess(WarpBuilder& builder, llvm::Instruction& instruction, const Guess& guess);

}  // namespace pka::compiler::host
