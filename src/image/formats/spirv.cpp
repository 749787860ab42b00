// Reads the kernels of a SPIR-V module, in one pass. Types are laid out by the rules of OpenCL C.
#include <algorithm>
#include <map>
#include <set>

#include "image/formats/formats.h"
#include "image/formats/spirv_indices.h"
#include "image/limits.h"
#include "image/param_types.h"

namespace pka::image {
namespace {

using spirv::Instruction;
using spirv::Op;
using Id = std::uint32_t;  // kept in std::map: a file could choose ids that all collide in a hash table

constexpr std::string_view kSpirvMagic = "\x03\x02\x23\x07";
constexpr std::string_view kBigEndianMagic = "\x07\x23\x02\x03";
constexpr std::uint32_t kKernelModel = 6;
constexpr std::uint32_t kOpenClC = 3;
constexpr std::uint32_t kOpenCl10 = 100000;                  // LLVM writes this version for other languages too
constexpr std::uint64_t kHugeType = std::uint64_t{1} << 40;  // sizes are capped at this, so that sums cannot overflow

enum Addressing : std::uint32_t { kPhysical32 = 1, kPhysical64 = 2 };
enum Storage : std::uint32_t { kUniformConstant = 0, kWorkgroup = 4, kCrossWorkgroup = 5, kFunction = 7 };
enum Decoration : std::uint32_t { kSpecId = 1, kPacked = 10, kParamAttribute = 38 };
enum Mode : std::uint32_t { kLocalSize = 17, kSubgroupSize = 35, kLocalSizeId = 38, kMaxWorkgroupSize = 5893 };

// The default values describe an opaque handle, such as an image or a sampler.
struct Type {
  std::uint64_t size = 8;
  std::uint64_t alignment = 8;
  ParamKind kind = ParamKind::Bytes;
  std::uint32_t storage = kCrossWorkgroup;  // of a pointer
  Id pointee = 0;
  bool isComposite = false;
  std::string_view floatName;  // as OpenCL C spells it
};

struct Decorations {
  bool packed = false;
  bool byValue = false;
  bool foreign = false;  // built in or imported
  std::optional<std::uint32_t> specId;
};

std::uint64_t roundUp(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

template <typename Value>
Value valueOr(const std::map<Id, Value>& values, Id id) {
  const auto found = values.find(id);
  return found != values.end() ? found->second : Value{};
}

// An optional third operand names an encoding other than IEEE 754. Encoding 0 is bfloat16.
std::string_view floatNameOf(const Instruction& type) {
  const std::uint32_t bits = type.word(1);
  if (type.count() > 2) return bits == 16 && type.word(2) == 0 ? "__bf16" : "";
  return bits == 16 ? "half" : bits == 32 ? "float" : bits == 64 ? "double" : "";
}

class SpirvReader {
 public:
  Description read(Bytes module) && {
    spirv::forEachInstruction(module, [this](const Instruction& instruction) { visit(instruction); });
    const bool callsAreDefined = std::ranges::all_of(callees_, [this](Id id) { return functions_.contains(id); });
    if (!hasMemoryModel_ || function_ != nullptr || !callsAreDefined)
      refuse("the SPIR-V is truncated: its code is incomplete");
    const auto version = readAt<std::array<std::uint8_t, 4>>(module, spirv::kWordBytes, "the SPIR-V");
    description_.version = concat(unsigned{version[2]}, '.', unsigned{version[1]});
    for (const Instruction& mode : modes_) readMode(mode);
    const CallGraph<Id>& calls = indices_.finish();
    for (const Instruction& entry : entries_) addKernel(entry, calls.indicesOf(entry.word(1)));
    return std::move(description_);
  }

 private:
  struct FunctionParam {
    Id id;
    Id type;
  };

  void visit(const Instruction& in) {
    indices_.visit(in);
    switch (in.op) {
      case Op::Source:
        isOpenClC_ = in.word(0) == kOpenClC && in.word(1) > kOpenCl10;
        return;
      case Op::MemoryModel:
        return checkAddressing(in.word(0));
      case Op::EntryPoint:
        return addEntry(in);
      case Op::ExecutionMode:
      case Op::ExecutionModeId:
        return modes_.push_back(in);
      case Op::Name:
        names_.emplace(in.word(0), in.text(1));
        return;
      case Op::Decorate:
        return decorate(in);
      case Op::GroupDecorate:
        return decorateGroup(in);
      case Op::Constant:
        constants_[in.word(1)] = in.word(2) | (in.count() > 3 ? std::uint64_t{in.word(3)} << 32U : 0);
        return;
      case Op::SpecConstant:
      case Op::SpecConstantTrue:
      case Op::SpecConstantFalse:
        return addSpecConstant(in);
      case Op::Variable:
        return addVariable(in);
      case Op::Function:
        function_ = &functions_[in.word(1)];
        return;
      case Op::FunctionParameter:
        if (function_ != nullptr) function_->push_back({in.word(1), in.word(0)});
        return;
      case Op::FunctionEnd:
        function_ = nullptr;
        return;
      case Op::FunctionCall:
        callees_.insert(in.word(2));
        return;
      default:
        if (const std::optional<Type> type = typeFrom(in)) types_[in.word(0)] = *type;
    }
  }

  void checkAddressing(std::uint32_t addressing) {
    if (addressing == kPhysical32) refuse("this SPIR-V has 32-bit pointers; compile it for spirv64");
    if (addressing != kPhysical64) refuseShader();
    hasMemoryModel_ = true;
  }

  [[noreturn]] static void refuseShader() {
    refuse(
        "this SPIR-V is a Vulkan or OpenGL shader; pka runs kernels, as compiled from OpenCL C, SYCL or by 'pka "
        "build'");
  }

  void decorate(const Instruction& in) {
    constexpr std::uint32_t kByValue = 2;
    constexpr std::uint32_t kImport = 1;
    const Id target = in.word(0);
    const std::uint32_t decoration = in.word(1);
    if (decoration == kSpecId) decorations_[target].specId = in.word(2);
    if (decoration == kPacked) decorations_[target].packed = true;
    if (decoration == spirv::kBuiltIn) decorations_[target].foreign = true;
    if (decoration == kParamAttribute && in.word(2) == kByValue) decorations_[target].byValue = true;
    if (decoration == spirv::kLinkageAttributes) {
      names_[target] = in.text(2);
      decorations_[target].foreign |= in.word(in.afterText(2)) == kImport;
    }
  }

  void decorateGroup(const Instruction& in) {
    const Decorations group = valueOr(decorations_, in.word(0));
    for (std::size_t i = 1; i < in.count(); ++i) {
      decorations_[in.word(i)].packed |= group.packed;
      decorations_[in.word(i)].byValue |= group.byValue;
    }
  }

  [[nodiscard]] std::optional<Type> typeFrom(const Instruction& in) const {
    const auto repeat = [&](std::uint64_t count) {
      const std::uint64_t size = valueOr(types_, in.word(1)).size;
      return size != 0 && count > kHugeType / size ? kHugeType : size * count;
    };
    const auto aligned = [](std::uint64_t size, ParamKind kind) {
      return Type{size, std::max<std::uint64_t>(size, 1), kind};
    };
    switch (in.op) {
      case Op::TypeBool:
        return aligned(1, ParamKind::Int);
      case Op::TypeInt:
        return aligned(roundUp(in.word(1), 8) / 8, ParamKind::Int);
      case Op::TypeFloat: {
        Type number = aligned(roundUp(in.word(1), 8) / 8, ParamKind::Float);
        number.floatName = floatNameOf(in);
        return number;
      }
      case Op::TypeVector: {
        Type vector = aligned(repeat(in.word(2) == 3 ? 4 : in.word(2)), ParamKind::Bytes);
        vector.isComposite = true;
        return vector;
      }
      case Op::TypeArray:
        return Type{repeat(valueOr(constants_, in.word(2))), valueOr(types_, in.word(1)).alignment};
      case Op::TypeStruct:
        return structFrom(in);
      case Op::TypePointer:
        return Type{.kind = ParamKind::Pointer, .storage = in.word(1), .pointee = in.word(2)};
      case Op::TypeForwardPointer:
      case Op::TypeUntypedPointer:
        return Type{.kind = ParamKind::Pointer, .storage = in.word(1)};
      default:
        return std::nullopt;
    }
  }

  [[nodiscard]] Type structFrom(const Instruction& in) const {
    const bool packed = valueOr(decorations_, in.word(0)).packed;
    Type type{.size = 0, .alignment = 1, .isComposite = true};
    for (std::size_t i = 1; i < in.count(); ++i) {
      const Type member = valueOr(types_, in.word(i));
      const std::uint64_t alignment = packed ? 1 : member.alignment;
      type.size = std::min(roundUp(type.size, alignment) + member.size, kHugeType);
      type.alignment = std::max(type.alignment, alignment);
    }
    type.size = roundUp(type.size, type.alignment);
    return type;
  }

  void addSpecConstant(const Instruction& in) {
    if (const std::optional<std::uint32_t> id = valueOr(decorations_, in.word(1)).specId) {
      description_.specConstants.push_back({*id, static_cast<std::uint32_t>(valueOr(types_, in.word(0)).size)});
    }
  }

  void addVariable(const Instruction& in) {
    const Id id = in.word(1);
    const std::uint32_t storage = in.word(2);
    const std::uint64_t size = valueOr(types_, valueOr(types_, in.word(0)).pointee).size;
    if (storage == kWorkgroup) sharedBytes_[id] = size;
    if ((storage != kCrossWorkgroup && storage != kUniformConstant) || valueOr(decorations_, id).foreign) return;
    const auto name = names_.extract(id);
    if (name && !isCompilerGenerated(name.mapped()))
      description_.variables.push_back({std::string(name.mapped()), size});
  }

  void readMode(const Instruction& in) {
    const auto shape = [&] {
      std::array extents{in.word(2), in.word(3), in.word(4)};
      if (in.op == Op::ExecutionModeId) {
        for (std::uint32_t& extent : extents) extent = static_cast<std::uint32_t>(valueOr(constants_, extent));
      }
      return threadsIn(extents) != 0 ? extents : std::array<std::uint32_t, 3>{};
    };
    LaunchRequirements& requirements = requirements_[in.word(0)];
    const std::uint32_t mode = in.word(1);
    if (mode == kLocalSize || mode == kLocalSizeId) requirements.block = shape();
    if (mode == kMaxWorkgroupSize) requirements.maxThreads = threadsIn(shape());
    if (mode == kSubgroupSize) requirements.subGroupSize = in.word(2);
  }

  [[nodiscard]] Param paramFrom(const FunctionParam& source, std::string_view kernel) const {
    constexpr std::size_t kLongestName = 256;
    Type type = valueOr(types_, source.type);
    const std::string name(valueOr(names_, source.id).substr(0, kLongestName));
    if (type.kind == ParamKind::Pointer && (type.storage == kFunction || valueOr(decorations_, source.id).byValue)) {
      if (!types_.contains(type.pointee)) {
        refuse("the SPIR-V does not give the size of a struct that ", abbreviate(kernel),
               " takes; compile it with typed pointers");
      }
      type = {.size = valueOr(types_, type.pointee).size, .isComposite = true};
    }
    if (type.kind == ParamKind::Pointer && type.storage == kWorkgroup) return {0, ParamKind::Local, false, name};
    kParamBytes.check(type.size);
    Param param{static_cast<std::uint32_t>(type.size), type.kind, false, name, type.isComposite && type.size != 0};
    if (type.kind == ParamKind::Float) addOpenClType(param, type.floatName);
    // Compilers guess what a pointer points to from its uses. In OpenCL C, where void* is rare, a float is a safe
    // guess; an integer is not, since atomics and copies treat floats as integers.
    const std::string_view pointee = valueOr(types_, type.pointee).floatName;
    if (type.kind == ParamKind::Pointer && isOpenClC_ && !pointee.empty()) addOpenClType(param, concat(pointee, '*'));
    return param;
  }

  // From version 1.4 on, an entry point lists the variables that it may use. But clang lists all of the module's
  // variables, so this counts only those that no other entry point lists. The driver knows about the rest.
  [[nodiscard]] std::uint32_t sharedBytesOf(const Instruction& entry) const {
    std::uint64_t bytes = 0;
    for (std::size_t i = entry.afterText(2); i < entry.count(); ++i) {
      if (valueOr(listings_, entry.word(i)) == 1) bytes += valueOr(sharedBytes_, entry.word(i));
    }
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, UINT32_MAX));
  }

  void addEntry(const Instruction& entry) {
    entries_.push_back(entry);
    kSymbols.check(entries_.size());
    for (std::size_t i = entry.afterText(2); i < entry.count(); ++i) ++listings_[entry.word(i)];
  }

  void addKernel(const Instruction& entry, const std::optional<IndexUse>& indices) {
    if (entry.word(0) != kKernelModel) refuseShader();
    Kernel kernel{.symbol = std::string(entry.text(2)), .requirements = valueOr(requirements_, entry.word(1))};
    const auto function = functions_.find(entry.word(1));
    if (function == functions_.end())
      refuse("the SPIR-V is truncated: the code of ", abbreviate(kernel.symbol), " is missing");
    // Entry points may share a function. The limits keep a small file from using that to fill the memory.
    kParams.check(function->second.size());
    kImageParams.check(params_ += function->second.size());
    if (++uses_[entry.word(1)] > kMostEntriesPerFunction)
      refuse("the SPIR-V is damaged: one function is too many kernels");
    for (const FunctionParam& param : function->second) kernel.params.push_back(paramFrom(param, kernel.symbol));
    kernel.requirements.staticSharedBytes = sharedBytesOf(entry);
    kernel.indices = indices;
    description_.kernels.push_back(std::move(kernel));
  }

  static constexpr unsigned kMostEntriesPerFunction = 16;

  Description description_{.format = Format::Spirv, .target = "spirv64"};
  bool hasMemoryModel_ = false;
  bool isOpenClC_ = false;
  std::uint64_t params_ = 0;
  std::vector<Instruction> entries_;
  std::vector<Instruction> modes_;
  std::map<Id, std::string_view> names_;
  std::map<Id, Decorations> decorations_;
  std::map<Id, Type> types_;
  std::map<Id, std::uint64_t> constants_;
  std::map<Id, std::uint64_t> sharedBytes_;
  std::map<Id, LaunchRequirements> requirements_;
  std::map<Id, std::vector<FunctionParam>> functions_;
  std::map<Id, unsigned> uses_;      // how many entry points use each function
  std::map<Id, unsigned> listings_;  // how many entry points list each variable
  std::set<Id> callees_;
  spirv::IndexReader indices_;
  std::vector<FunctionParam>* function_ = nullptr;  // the one being read
};

}  // namespace

bool isSpirv(Bytes file) { return asText(file).starts_with(kSpirvMagic) || asText(file).starts_with(kBigEndianMagic); }

void makeSpirvLittleEndian(std::vector<std::byte>& code) {
  if (!asText(code).starts_with(kBigEndianMagic)) return;
  for (std::size_t i = 0; i + spirv::kWordBytes <= code.size(); i += spirv::kWordBytes) {
    std::reverse(code.data() + i, code.data() + i + spirv::kWordBytes);
  }
}

Description describeSpirv(Bytes file) { return SpirvReader().read(file); }

}  // namespace pka::image
