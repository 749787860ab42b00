// Writes the calls that are left after inlining. Nearly all stand for an instruction or a built-in variable.
#include <spirv/unified1/OpenCL.std.h>

#include "compiler/ir/errors.h"
#include "compiler/spirv/function_writer.h"
#include "compiler/spirv/helpers.h"

namespace pka::compiler::spirv {

using namespace llvm;

namespace {

// The header and the specification differ in capitals and underscores.
std::string plainName(StringRef name) {
  std::string plain = name.lower();
  std::erase(plain, '_');
  return plain;
}

// The instructions of OpenCL.std that take only numbers.
const std::map<std::string, std::uint32_t>& openClInstructions() {
#define N(name)                       \
  {                                   \
    plainName(#name), OpenCLLIB::name \
  }
  // clang-format off
  static const std::map<std::string, std::uint32_t> numbers{
      N(Acos), N(Acosh), N(Acospi), N(Asin), N(Asinh), N(Asinpi), N(Atan), N(Atan2), N(Atanh), N(Atanpi), N(Atan2pi),
      N(Cbrt), N(Ceil), N(Copysign), N(Cos), N(Cosh), N(Cospi), N(Erfc), N(Erf), N(Exp), N(Exp2), N(Exp10), N(Expm1),
      N(Fabs), N(Fdim), N(Floor), N(Fma), N(Fmax), N(Fmin), N(Fmod), N(Hypot), N(Ilogb), N(Ldexp), N(Lgamma), N(Log),
      N(Log2), N(Log10), N(Log1p), N(Logb), N(Nextafter), N(Pow), N(Pown), N(Powr), N(Remainder), N(Rint), N(Rootn),
      N(Round), N(Rsqrt), N(Sin), N(Sinh), N(Sinpi), N(Sqrt), N(Tan), N(Tanh), N(Tanpi), N(Tgamma), N(Trunc),
      N(Native_cos), N(Native_divide), N(Native_exp), N(Native_exp2), N(Native_exp10), N(Native_log), N(Native_log2),
      N(Native_log10), N(Native_powr), N(Native_recip), N(Native_rsqrt), N(Native_sin), N(Native_sqrt), N(Native_tan),
      N(Clz), N(Popcount), N(UMul_hi)};
  // clang-format on
#undef N
  return numbers;
}

}  // namespace

Id FunctionWriter::writeCall(const CallInst& call) {
  StringRef name = calleeName(call);
  if (name.consume_front(kOpenClPrefix)) return writeOpenClCall(call, name.rsplit('_').first);
  if (name == "__pka_thread_index") return readBuiltIn(spv::BuiltInLocalInvocationId, call);
  if (name == "__pka_block_index") return readBuiltIn(spv::BuiltInWorkgroupId, call);
  if (name == "__pka_block_size") return readBuiltIn(spv::BuiltInWorkgroupSize, call);
  if (name == "__pka_grid_size") return readBuiltIn(spv::BuiltInNumWorkgroups, call);
  if (name == "__pka_spirv_sub_group") return readBuiltIn(spv::BuiltInSubgroupId, call);
  if (name == "__pka_spirv_lane") return readBuiltIn(spv::BuiltInSubgroupLocalInvocationId, call);
  if (name == "__pka_barrier" || name == "__pka_spirv_sub_group_barrier") {
    const Id scope = word(name == "__pka_barrier" ? spv::ScopeWorkgroup : spv::ScopeSubgroup);
    append(body_, spv::OpControlBarrier,
           {scope, scope, word(kAllMemory | spv::MemorySemanticsSequentiallyConsistentMask)});
    return 0;
  }
  if (const Function& callee = *call.getCalledFunction(); !callee.isDeclaration()) {
    Words operands{variables_.idOf(callee)};
    for (Value* argument : call.args()) operands.push_back(idOf(argument));
    return emit(spv::OpFunctionCall, binary_.type(spv::OpTypeVoid), operands);
  }
  const Id type = binary_.integerType(32);
  if (name == "__pka_spirv_shuffle") {
    binary_.require(spv::CapabilityGroupNonUniformShuffle);
    return emit(spv::OpGroupNonUniformShuffle, type,
                {word(spv::ScopeSubgroup), idOf(call.getArgOperand(0)), idOf(call.getArgOperand(1))});
  }
  if (name == "__pka_spirv_ballot") {
    binary_.require(spv::CapabilityGroupNonUniformBallot);
    const Id votes = emit(spv::OpGroupNonUniformBallot, binary_.type(spv::OpTypeVector, {type, 4}),
                          {word(spv::ScopeSubgroup), idOf(call.getArgOperand(0))});
    return emit(spv::OpCompositeExtract, type, {votes, 0});
  }
  refuse(call, "SPIR-V has no " + sourceName(*call.getCalledOperand()));
}

Id FunctionWriter::writeOpenClCall(const CallInst& call, StringRef name) {
  const auto number = openClInstructions().find(plainName(name));
  if (number == openClInstructions().end()) refuse(call, "OpenCL has no function " + name.str());
  Words operands{binary_.openClInstructions(), number->second};
  for (Value* argument : call.args()) operands.push_back(idOf(argument));
  return emit(spv::OpExtInst, typeOf(call.getType()), operands);
}

// The call's argument, if it has one, is the axis.
Id FunctionWriter::readBuiltIn(spv::BuiltIn which, const CallInst& call) {
  const Id result = binary_.integerType(32);
  const Id size = binary_.integerType(64);
  const Id type = call.arg_empty() ? result : binary_.type(spv::OpTypeVector, {size, 3});
  const Id variable = variables_.builtIn(which, type);
  builtIns_.insert(variable);
  const Id value = emit(spv::OpLoad, type, {variable});
  if (call.arg_empty()) return value;
  const auto* axis = dyn_cast<ConstantInt>(call.getArgOperand(0));
  const Id extent = axis != nullptr
                        ? emit(spv::OpCompositeExtract, size, {value, static_cast<std::uint32_t>(axis->getZExtValue())})
                        : emit(spv::OpVectorExtractDynamic, size, {value, idOf(call.getArgOperand(0))});
  return emit(spv::OpUConvert, result, {extent});
}

}  // namespace pka::compiler::spirv
