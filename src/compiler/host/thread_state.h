// What scalar code knows about the thread that it runs.
#pragma once

#include <pka/kernel/host_abi.h>

#include <cstdint>

namespace llvm {
class Function;
class GlobalVariable;
class Module;
class Value;
}  // namespace llvm

namespace pka::compiler::host {

// It is a local variable of the entry, so where the whole kernel is inlined its fields are registers.
struct ThreadState {
  std::uint32_t threadIdx[3];
  std::uint32_t blockIdx[3];
  std::uint32_t blockDim[3];
  std::uint32_t gridDim[3];
  dialect::HostCall* call;
  void* shared;
  void* stackTop;
  // Set once the thread has let others run, after which the plugin starts the block's remaining threads.
  std::uint32_t hasWaited;
};

// The thread-local pointer through which functions that are not inlined, and debuggers, find the running thread's
// state.
llvm::GlobalVariable& currentThread(llvm::Module& module);

// Replaces the primitives in one function. `state` is null unless the function is an entry. With `publishes`, the
// function sets currentThread again after it has let other threads run.
void lowerPrimitives(llvm::Function& function, llvm::Value* state, bool publishes);

}  // namespace pka::compiler::host
