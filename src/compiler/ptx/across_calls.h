// Two things in PTX reach beyond their function: the carry flag, and `exit`. The rules leave calls of these names for
// them, which are resolved once all inline PTX is lowered.
#pragma once

namespace llvm {
class Module;
}

namespace pka::compiler::ptx {

inline constexpr const char* kReadCarry = "__pka_ptx_read_carry";    // i1 ()
inline constexpr const char* kWriteCarry = "__pka_ptx_write_carry";  // void (i1)
inline constexpr const char* kExit = "__pka_ptx_exit";               // void ()

void connectCarries(llvm::Module& module);
void turnExitsIntoReturns(llvm::Module& module);

}  // namespace pka::compiler::ptx
