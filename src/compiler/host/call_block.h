// What the entries of both engines do with the dialect::HostCall that the plugin gives them.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <pka/kernel/host_abi.h>

#include <vector>

namespace pka::compiler::host {

// The attribute of a kernel's parameter that points to a struct argument, and gives its size as `dereferenceable`.
inline constexpr const char* kStructArgument = "pka-struct";

// A function that takes a HostCall, with the kernel's machine and one empty block.
llvm::Function* createEntry(llvm::Function& kernel, const llvm::Twine& name);

llvm::Value* fieldAddress(llvm::IRBuilderBase& builder, llvm::Value* object, std::size_t offset);
llvm::Value* loadPointer(llvm::IRBuilderBase& builder, llvm::Value* object, std::size_t offset);
// `offset` is that of an array of 32-bit numbers.
llvm::Value* loadNumber(llvm::IRBuilderBase& builder, llvm::Value* object, std::size_t offset, unsigned index = 0);

// The values to call the kernel with. The builder must be in the entry's first block.
std::vector<llvm::Value*> unpackArguments(llvm::IRBuilderBase& builder, llvm::Value* call,
                                          const llvm::Function& kernel);

// `service` is an offset in dialect::HostServices.
llvm::CallInst* callService(llvm::IRBuilderBase& builder, std::size_t service, llvm::Type* result, llvm::Value* call,
                            llvm::Value* thread, llvm::ArrayRef<llvm::Value*> arguments);

// Whether this primitive ends the launch.
bool isFault(llvm::StringRef primitive);
void reportFault(llvm::IRBuilderBase& builder, llvm::StringRef primitive, llvm::Value* call, llvm::Value* thread,
                 llvm::ArrayRef<llvm::Value*> arguments);

// The primitives __pka_launch_is_cooperative and __pka_wait_for_grid.
llvm::Value* isCooperative(llvm::IRBuilderBase& builder, llvm::Value* call);
llvm::Value* waitForGrid(llvm::IRBuilderBase& builder, llvm::Value* call, llvm::Value* thread);

// The name of the function that this calls, or nothing if it is not a direct call.
llvm::StringRef calleeName(const llvm::Value& value);

}  // namespace pka::compiler::host
