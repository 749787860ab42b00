// What pka knows about one image: its target, and its kernels' names, signatures and launch requirements.
#pragma once

#include <pka/pka.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/shared_text.h"

namespace pka::image {

// The formats that a driver takes. Fatbins, offload bundles and .pka bundles are containers of these.
enum class Format : std::uint32_t {
  Ptx = PKA_FORMAT_PTX,
  Cubin = PKA_FORMAT_CUBIN,
  Hsaco = PKA_FORMAT_HSACO,
  Spirv = PKA_FORMAT_SPIRV,
  Zebin = PKA_FORMAT_ZEBIN,
  Host = PKA_FORMAT_HOST,
};
inline constexpr std::array kFormats{Format::Ptx,   Format::Cubin, Format::Hsaco,
                                     Format::Spirv, Format::Zebin, Format::Host};
std::string_view formatName(Format format);  // "ptx", "cubin", "hsaco", "spirv", "zebin", "host"

// A specific kind is set only when the image proves it. Bytes means a struct, or that the image does not say.
enum class ParamKind : std::uint32_t {
  Bytes = PKA_PARAM_BYTES,
  Pointer = PKA_PARAM_POINTER,
  Local = PKA_PARAM_LOCAL,
  Int = PKA_PARAM_INT,
  Float = PKA_PARAM_FLOAT,
};

// Declared after ParamKind, because otherwise GCC warns that ParamKind::Bytes shadows this alias.
using Bytes = std::span<const std::byte>;

struct Param {
  std::uint32_t size = 0;  // 0 for a Local parameter, and for a dropped argument of unknown size
  ParamKind kind = ParamKind::Bytes;
  bool notFloat = false;  // for Bytes: known to be an integer or a pointer, as a PTX .u64 is
  SharedText name;        // empty if unknown
  bool isStruct = false;  // for Bytes: known to be neither a number nor a pointer
  SharedText type;        // as the source spells it, such as "float const*"; empty if unknown
};

inline constexpr std::size_t kLongestTypeName = 256;

// Where one of an image's parameters gets its value from.
struct ParamSource {
  enum class From : std::uint32_t {
    Argument,      // the caller's argument number `index`
    Zero,          // added by the compiler; all bytes are zero
    SharedMemory,  // a trailing Local parameter that receives the launch's sharedBytes
    Reports,       // a pointer to the ring that printf and assert write to; see support/kernel_reports.h
    GridCounter,   // a pointer to two words at which blocks meet; null unless a plugin sets it for a cooperative launch
  };
  From from = From::Argument;
  std::uint32_t index = 0;
};

// Zero means "no requirement".
struct LaunchRequirements {
  std::array<std::uint32_t, 3> block{};    // the only block shape allowed
  std::array<std::uint32_t, 3> cluster{};  // the only cluster shape allowed
  std::uint32_t maxThreads = 0;
  std::uint32_t subGroupSize = 0;
  std::uint32_t staticSharedBytes = 0;
  std::uint32_t minDynamicSharedBytes = 0;  // a launch that asks for less gets this much (Triton)
};

// The built-in indices that a kernel reads, in its own body or in a function that it calls. Each is a set of axes. A
// lane or warp number counts as threadIdx.x.
struct IndexUse {
  static constexpr std::uint8_t kX = 1;
  static constexpr std::uint8_t kY = 2;
  static constexpr std::uint8_t kZ = 4;

  std::uint8_t thread = 0;     // threadIdx
  std::uint8_t block = 0;      // blockIdx
  std::uint8_t blockSize = 0;  // blockDim
  std::uint8_t gridSize = 0;   // gridDim

  bool operator==(const IndexUse&) const = default;
  IndexUse& operator|=(const IndexUse& other);
};

// A kernel may have a hidden twin: a variant that a plugin may run in its place, as the OpenCL plugin does on CPUs. The
// twin's symbol is this prefix followed by the kernel's symbol.
inline constexpr std::string_view kTwinPrefix = "__pka_lockstep_";

struct Kernel {
  std::string symbol;                // the name by which the driver finds the kernel in this image
  std::string sourceSymbol;          // the same in every image of a bundle; differs from `symbol` after a rename
  std::vector<std::string> aliases;  // the first is the preferred name
  std::vector<Param> params;         // this image's own explicit parameters
  std::vector<Param> signature;      // what the caller passes, dropped arguments included
  std::vector<ParamSource> sources;  // one for each of `params`
  LaunchRequirements requirements;
  bool isLocal = false;             // the image does not export its symbol
  std::optional<IndexUse> indices;  // empty if unknown
};

// A __device__ or __constant__ variable.
struct Variable {
  std::string symbol;
  std::uint64_t size = 0;
  std::string locator;  // a hidden kernel (void** out) that stores the variable's address; may be empty
};

struct SpecConstant {
  std::uint32_t id = 0;
  std::uint32_t size = 0;
};

struct Description {
  Format format = Format::Ptx;
  std::string target;   // "sm_90a", "gfx90a:xnack-", "spirv64", "pvc", "x86_64"
  std::string version;  // of PTX ("8.5"), SPIR-V ("1.4") or the code object ("5"); may be empty
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
  std::vector<SpecConstant> specConstants;
  bool hasInitialiser = false;  // see kSpirvInitialiser
};

std::string_view kindName(ParamKind kind);            // "bytes", "pointer", "local", "int", "float"
std::string typeName(const Param& param);             // "i32", "f64", "ptr", "local", "bytes[24]", "ptr|i64", "any"
std::string_view sourceName(ParamSource::From from);  // "argument", "zero", "shared", "reports", "grid"
// "saxpy(i32, f32, ptr, ptr)"; a very long list is cut short.
std::string formatSignature(std::string_view name, std::span<const Param> params);

// Whether this is a dropped argument of unknown size, for which the caller may pass anything.
bool isUnrecorded(const Param& param);
// Whether the two could be descriptions of the same argument.
bool areCompatible(const Param& first, const Param& second);
// Sets `param.kind` from `param.type`, because the source's type is more reliable than what a compiler lowered it to.
// Clears a type that cannot be right for the parameter's size.
void followSourceType(Param& param);
// Adds to `param` whatever `evidence`, a compatible description of the same argument, knows in addition.
void refine(Param& param, const Param& evidence);

}  // namespace pka::image
