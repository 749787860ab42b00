#include "plugins/common/spirv_module.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "image/formats/spirv_stream.h"

namespace pka::plugin {
namespace {

using image::spirv::forEachInstruction;
using image::spirv::Instruction;
using image::spirv::kHeaderBytes;
using image::spirv::kWordBytes;
using image::spirv::Op;
using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

constexpr std::size_t kIdBoundWord = 3;

// The instructions that the reader of images has no use for.
constexpr Op kSourceContinued{2}, kSourceExtension{4}, kMemberName{6}, kString{7}, kExtension{10}, kExtInstImport{11},
    kExtInst{12}, kCapability{17}, kTypeVoid{19}, kTypeFunction{33}, kConstantNull{46}, kStore{62}, kLabel{248},
    kReturn{253};

// The first sections of a module. The source language comes after the first, and names at the end of the second.
constexpr std::array kPreamble{kCapability,    kExtension,        kExtInstImport,     Op::MemoryModel,
                               Op::EntryPoint, Op::ExecutionMode, Op::ExecutionModeId};
constexpr std::array kDebugText{kString, kSourceExtension, Op::Source, kSourceContinued, Op::Name, kMemberName};

bool isOneOf(Op op, std::span<const Op> ops) { return std::ranges::find(ops, op) != ops.end(); }

void emit(Words& out, Op op, const Words& operands) {
  out.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16U | static_cast<std::uint32_t>(op));
  out.insert(out.end(), operands.begin(), operands.end());
}

void appendBytes(Words& out, image::Bytes bytes, std::size_t words) {
  out.resize(out.size() + words);
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(out).last(words)).begin());
}

void copy(Words& out, const Instruction& instruction) {
  Words operands;
  appendBytes(operands, instruction.operands, instruction.count());
  emit(out, instruction.op, operands);
}

Words headerOf(const Words& module) { return {module.begin(), module.begin() + kHeaderBytes / kWordBytes}; }

// A function without parameters or a result, as the pieces that go in different sections of a module.
struct AddedFunction {
  Id id = 0;
  Id voidType = 0;
  Words name;
  Words types;
  Words code;
};

AddedFunction makeFunction(image::Bytes module, Id& nextId, std::string_view name, SpirvModule::Body body) {
  AddedFunction added{.id = nextId++};
  Id type = 0;  // a module may declare each function type only once
  forEachInstruction(module, [&](const Instruction& in) {
    if (in.op == kTypeVoid) added.voidType = in.word(0);
    if (in.op == kTypeFunction && in.count() == 2 && in.word(1) == added.voidType) type = in.word(0);
  });
  if (type == 0) emit(added.types, kTypeFunction, {type = nextId++, added.voidType});

  Words named{added.id};
  appendBytes(named, std::as_bytes(std::span(name)), name.size() / kWordBytes + 1);
  emit(added.name, Op::Name, named);

  constexpr std::uint32_t kInline = 1;
  emit(added.code, Op::Function, {added.voidType, added.id, kInline, type});
  emit(added.code, kLabel, {nextId++});
  if (body == SpirvModule::Body::VolatileStore) {
    // The variable is a pointer, since pointer types, unlike numbers, may be declared twice.
    constexpr std::uint32_t kFunctionStorage = 7, kVolatile = 1;
    const Id valueType = nextId++, variableType = nextId++, null = nextId++, variable = nextId++;
    emit(added.types, Op::TypePointer, {valueType, kFunctionStorage, added.voidType});
    emit(added.types, Op::TypePointer, {variableType, kFunctionStorage, valueType});
    emit(added.types, kConstantNull, {valueType, null});
    emit(added.code, Op::Variable, {variableType, variable, kFunctionStorage});
    emit(added.code, kStore, {variable, null, kVolatile});
  }
  emit(added.code, kReturn, {});
  emit(added.code, Op::FunctionEnd, {});
  return added;
}

// The instructions after which the kernels' own code starts: the last variable of each first block, or its label.
std::set<const std::byte*> kernelStarts(image::Bytes module) {
  std::set<Id> kernels;
  std::vector<const std::byte*> starts;
  bool inKernel = false;
  unsigned labels = 0;
  forEachInstruction(module, [&](const Instruction& in) {
    if (in.op == Op::EntryPoint) kernels.insert(in.word(1));
    if (in.op == Op::Function) {
      inKernel = kernels.contains(in.word(1));
      labels = 0;
    }
    if (inKernel && in.op == kLabel && ++labels == 1) starts.push_back(in.operands.data());
    if (inKernel && in.op == Op::Variable && labels == 1) starts.back() = in.operands.data();
  });
  return {starts.begin(), starts.end()};
}

}  // namespace

SpirvModule::SpirvModule(const pkaPluginImage_t& image) : words_(image.bytes / kWordBytes) {
  std::memcpy(words_.data(), image.data, words_.size() * kWordBytes);
}

bool SpirvModule::callsPrintf() const {
  constexpr std::uint32_t kPrintf = 184;
  std::set<Id> openClSets;
  bool found = false;
  forEachInstruction(bytes(), [&](const Instruction& in) {
    if (in.op == kExtInstImport && in.text(1) == "OpenCL.std") openClSets.insert(in.word(0));
    found = found || (in.op == kExtInst && in.word(3) == kPrintf && openClSets.contains(in.word(2)));
  });
  return found;
}

void SpirvModule::declareSourceAsOpenClCpp() {
  constexpr std::uint32_t kOpenClCpp = 4, kVersion = 100000;
  Words out = headerOf(words_);
  bool declared = false;
  forEachInstruction(bytes(), [&](const Instruction& in) {
    if (!isOneOf(in.op, kPreamble) && !std::exchange(declared, true)) emit(out, Op::Source, {kOpenClCpp, kVersion});
    if (in.op != Op::Source && in.op != kSourceContinued) copy(out, in);
  });
  words_ = std::move(out);
}

void SpirvModule::keepOnlyTwins() {
  std::set<std::string, std::less<>> names;
  forEachInstruction(bytes(), [&](const Instruction& in) {
    if (in.op == Op::EntryPoint) names.emplace(in.text(2));
  });
  constexpr std::uint32_t kVecTypeHint = 30, kFourFloats = 4U << 16U | 5U;
  std::set<Id> replaced;
  std::set<Id> twins;
  Words out = headerOf(words_);
  forEachInstruction(bytes(), [&](const Instruction& in) {
    if (in.op == Op::EntryPoint && names.contains(std::string(image::kTwinPrefix).append(in.text(2)))) {
      replaced.insert(in.word(1));
    } else if (in.op != Op::ExecutionMode || !replaced.contains(in.word(0))) {
      copy(out, in);
    }
    if (in.op == Op::EntryPoint && in.text(2).starts_with(image::kTwinPrefix)) twins.insert(in.word(1));
    if (in.op == Op::ExecutionMode && twins.erase(in.word(0)) != 0) {
      emit(out, Op::ExecutionMode, {in.word(0), kVecTypeHint, kFourFloats});
    }
  });
  words_ = std::move(out);
}

void SpirvModule::beginKernelsWithCall(std::string_view name, Body body) {
  const std::set<const std::byte*> starts = kernelStarts(bytes());
  if (starts.empty()) return;
  Id nextId = words_[kIdBoundWord];
  AddedFunction added = makeFunction(bytes(), nextId, name, body);

  Words out = headerOf(words_);
  const auto place = [&](Words& piece) {
    out.insert(out.end(), piece.begin(), piece.end());
    piece.clear();
  };
  forEachInstruction(bytes(), [&](const Instruction& in) {
    if (!isOneOf(in.op, kPreamble) && !isOneOf(in.op, kDebugText)) place(added.name);
    if (in.op == Op::Function) place(added.types);
    copy(out, in);
    if (starts.contains(in.operands.data())) emit(out, Op::FunctionCall, {added.voidType, nextId++, added.id});
  });
  place(added.code);
  out[kIdBoundWord] = nextId;
  words_ = std::move(out);
}

}  // namespace pka::plugin
