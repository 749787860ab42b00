// At a barrier a warp is suspended, as a coroutine is, and the block's next warp runs.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace pka::compiler::host {

struct Suspension {
  llvm::BasicBlock* suspends;  // it ends with a branch to `resumes`, which the caller redirects
  llvm::BasicBlock* resumes;   // the caller adds an edge to it
};

// `body` is the first of the warp's blocks, which run to the function's end, and `barriers` are calls in them. This
// removes the calls, and keeps each value that lives across one in the warp's frame. `connect` is called for each
// barrier to change the edges. Returns the frame's new size.
std::uint64_t suspendAtBarriers(llvm::BasicBlock& body, llvm::ArrayRef<llvm::CallInst*> barriers, llvm::Value* frame,
                                std::uint64_t frameBytes, llvm::function_ref<void(const Suspension&)> connect);

}  // namespace pka::compiler::host
