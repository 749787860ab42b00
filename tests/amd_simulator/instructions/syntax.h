// An instruction as LLVM prints it: "name operand, operand modifier modifier:value".
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amd_simulator/instructions/operand.h"

namespace pka::amd_simulator {

// The parts of `text` between separators, except for separators in brackets. No part is empty.
std::vector<std::string> split(std::string_view text, char separator = ' ');
// Whether `word` is one of the `words`, which are separated by spaces.
bool isAmong(std::string_view word, std::string_view words);
// Replaces the first `from` in `text`, and returns whether there was one.
bool replace(std::string& text, std::string_view from, std::string_view to = "");

class Syntax {
 public:
  Syntax(std::string_view text, u32 firstWord, u32 generation);

  // Without the suffix that only tells the encoding, such as _e32.
  std::string name;
  // In the encodings of many scalar instructions, these bits are a constant.
  u16 lowBitsOfCode;
  u32 generation;
  // The second of two instructions that are issued together (VOPD), or nothing.
  std::string partner;

  size_t operandCount() const { return operands_.size(); }
  Operand operand(size_t index, Type type = kWord) const;
  void appendOperand(std::string text) { operands_.push_back(std::move(text)); }

  // Each of these uses up a modifier, so that one which nothing has asked for is noticed.
  std::optional<std::string> take(std::string_view modifier);
  u64 takeInteger(std::string_view modifier, u64 otherwise = 0);
  // The numbers of a modifier such as op_sel:[0,1,0], or none.
  std::vector<u32> takeList(std::string_view modifier);
  // The same, as a bit for each number.
  u32 takeBits(std::string_view modifier, u32 otherwise = 0);
  void ignore(std::string_view modifiers);
  void ignoreAllModifiers() { modifiers_.clear(); }
  void requireModifiersUsed() const;

 private:
  std::vector<std::string> operands_;
  std::vector<std::string> modifiers_;
};

}  // namespace pka::amd_simulator
