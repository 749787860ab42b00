// Reads PTX declarations. Instructions are only searched for calls and indices, and are left for the driver to judge.
#include <algorithm>

#include "image/formats/call_graph.h"
#include "image/formats/formats.h"
#include "image/formats/ptx_header.h"
#include "image/formats/ptx_lexer.h"
#include "image/limits.h"

namespace pka::image {
namespace {

// The directives between a state space and a name, such as ".align 8 .v2 .f32" or ".u64 .ptr .global .align 1".
struct DeclaredType {
  char family = 0;  // 'b', 'u', 's' or 'f'
  std::uint64_t bytes = 0;
  std::uint64_t lanes = 1;
  bool isPointer = false;
  bool toShared = false;
};

std::uint64_t saturatingProduct(std::uint64_t first, std::uint64_t second) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(first, second, &product) ? UINT64_MAX : product;
}

std::uint32_t clamp32(std::uint64_t value) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, UINT32_MAX));
}

void applyDirective(DeclaredType& type, std::string_view directive) {
  struct Scalar {
    std::string_view width;
    std::uint64_t bytes;
  };
  static constexpr auto kScalars = std::to_array<Scalar>({{"8", 1}, {"16", 2}, {"32", 4}, {"64", 8}, {"128", 16}});
  const std::string_view suffix = directive.substr(std::min<std::size_t>(2, directive.size()));
  const auto* const scalar = std::ranges::find(kScalars, suffix, &Scalar::width);
  const auto become = [&](char family, std::uint64_t bytes) {
    type.family = family;
    type.bytes = bytes;
  };
  if (directive == ".v2" || directive == ".v4" || directive == ".v8")
    type.lanes = directive[2] - '0';
  else if (scalar != kScalars.end())
    become(directive[1], scalar->bytes);
  else if (directive == ".bf16")
    become('f', 2);
  else if (directive == ".f16x2" || directive == ".bf16x2")
    become('b', 4);
  else if (directive == ".texref" || directive == ".samplerref" || directive == ".surfref")
    become('b', 8);
  else if (directive == ".ptr")
    type.isPointer = true;
  else if (directive == ".shared")
    type.toShared = true;
}

// What an operand such as "%tid.x" reads. Empty for a cluster's indices, which IndexUse cannot express.
std::optional<IndexUse> indicesIn(std::string_view operand) {
  const std::string_view name = operand.substr(0, operand.find('.'));
  const std::size_t axis = name == operand ? std::string_view::npos : std::string_view("xyz").find(operand.back());
  const auto axes = static_cast<std::uint8_t>(
      axis != std::string_view::npos ? 1U << axis : IndexUse::kX | IndexUse::kY | IndexUse::kZ);
  if (name == "%tid") return IndexUse{.thread = axes};
  if (name == "%ctaid") return IndexUse{.block = axes};
  if (name == "%ntid") return IndexUse{.blockSize = axes};
  if (name == "%nctaid") return IndexUse{.gridSize = axes};
  if (name == "%laneid" || name == "%warpid" || name.starts_with("%lanemask_")) return IndexUse{.thread = IndexUse::kX};
  if (name.starts_with("%cluster") || name == "%nclusterid") return std::nullopt;
  return IndexUse{};
}

class PtxReader {
 public:
  explicit PtxReader(std::string_view text) : lexer_(text) {}

  Description read() && {
    readHeader();
    std::string_view previous;
    while (!lexer_.peek().empty()) {
      const std::string_view token = lexer_.take();
      if (token == ".entry")
        readKernel(previous != ".visible" && previous != ".weak");
      else if (token == ".func")
        readFunction();
      else if (token == ".alias")
        readAlias();
      else if (token == ".global" || token == ".const")
        readVariables(previous == ".extern");
      else if (token == "{")
        skipPast("{", "}");
      else if (token == ".address_size" && lexer_.takeNumber() != 64)
        refuse("this is 32-bit PTX; compile it for nvptx64, or with -m64");
      previous = token;
    }
    calls_.resolve();
    for (Kernel& kernel : description_.kernels) kernel.indices = calls_.indicesOf(kernel.symbol);
    return std::move(description_);
  }

 private:
  void readHeader() {
    const PtxHeader header = readPtxHeader(lexer_);
    description_.version = header.version;
    description_.target = concat("sm", header.target.substr(header.target.find('_'), 16));
  }

  // Skips to the matching `close`. The opening token has been consumed.
  void skipPast(std::string_view open, std::string_view close) {
    for (std::size_t depth = 1; depth > 0;) {
      const std::string_view token = lexer_.take();
      if (token == open) ++depth;
      if (token == close) --depth;
    }
  }

  void readFunction() {
    std::string_view name;
    for (std::string_view token = lexer_.take(); token != "{"; token = lexer_.take()) {
      if (token == ";") return;  // only a declaration
      if (token == "(") skipPast("(", ")");
      if (name.empty() && PtxLexer::isNameCharacter(token[0])) name = token;
    }
    for (std::size_t depth = 1; depth > 0;) takeFromBody(name, depth);
  }

  void readAlias() {
    const std::string_view alias = lexer_.take();
    if (lexer_.accept(",")) calls_.addCall(alias, lexer_.peek());
  }

  // Takes one token of a function's body, counts its braces in `depth`, and notes any index or call.
  std::string_view takeFromBody(std::string_view function, std::size_t& depth) {
    const std::string_view token = lexer_.take();
    if (token == "{") ++depth;
    if (token == "}") --depth;
    if (token[0] == '%') {
      const std::optional<IndexUse> indices = indicesIn(token);
      if (!indices) calls_.addUnknown(function);
      if (indices && *indices != IndexUse{}) calls_.addRead(function, *indices);
    } else if (token == "call" || token == "call.uni") {
      if (lexer_.accept("(")) skipPast("(", ")");  // the result
      lexer_.accept(",");
      if (lexer_.peek().starts_with('%')) calls_.addUnknown(function);
      calls_.addCall(function, lexer_.peek());
    } else if (token == ".callprototype" || token == ".calltargets") {
      calls_.addUnknown(function);
    }
    return token;
  }

  std::string_view takeName() {
    const std::string_view name = lexer_.peek();
    if (name.empty() || (name[0] >= '0' && name[0] <= '9') || !std::ranges::all_of(name, PtxLexer::isNameCharacter)) {
      lexer_.refuseToken("a name");
    }
    kSymbolBytes.check(name.size());
    return lexer_.take();
  }

  DeclaredType readType() {
    DeclaredType type;
    while (lexer_.peek().starts_with('.')) {
      const std::string_view directive = lexer_.take();
      if (directive == ".align")
        lexer_.take();
      else if (directive == ".attribute" && lexer_.accept("("))
        skipPast("(", ")");
      else
        applyDirective(type, directive);
    }
    if (type.bytes == 0) lexer_.refuseToken("a type");
    return type;
  }

  // Reads the dimensions after a name, if any, and returns the size in bytes. An empty dimension makes it 0.
  std::uint64_t readSize(const DeclaredType& type) {
    std::uint64_t bytes = type.bytes * type.lanes;
    while (lexer_.accept("[")) {
      bytes = saturatingProduct(bytes, lexer_.peek() == "]" ? 0 : lexer_.takeNumber());
      lexer_.expect("]");
    }
    return bytes;
  }

  Param readParam() {
    lexer_.expect(".param");
    const DeclaredType type = readType();
    takeName();
    const bool isScalar = type.lanes == 1 && lexer_.peek() != "[";
    const std::uint64_t bytes = readSize(type);
    kParamBytes.check(bytes);
    const auto size = static_cast<std::uint32_t>(bytes);
    if (!isScalar) return {.size = size, .isStruct = size != 0};
    if (type.isPointer && type.toShared) return {0, ParamKind::Local};
    if (type.isPointer) return {size, size == 8 ? ParamKind::Pointer : ParamKind::Bytes};
    if (type.family == 'f') return {size, ParamKind::Float};
    if (type.family != 'u' && type.family != 's') return {size};
    return size == 8 ? Param{size, ParamKind::Bytes, true} : Param{size, ParamKind::Int};
  }

  std::array<std::uint32_t, 3> readShape() {
    std::array<std::uint32_t, 3> shape{1, 1, 1};
    for (std::uint32_t& extent : shape) {
      extent = clamp32(lexer_.takeNumber());
      if (!lexer_.accept(",")) break;
    }
    return shape;
  }

  void readKernel(bool isLocal) {
    const std::string_view name = takeName();
    Kernel kernel{.symbol = std::string(name), .isLocal = isLocal};
    if (lexer_.accept("(") && !lexer_.accept(")")) {
      do {
        kernel.params.push_back(readParam());
        kParams.check(kernel.params.size());
      } while (lexer_.accept(","));
      lexer_.expect(")");
    }
    LaunchRequirements& requirements = kernel.requirements;
    while (!lexer_.accept("{")) {
      const std::string_view token = lexer_.take();
      if (token == ";") return;  // only a declaration
      if (token == ".reqntid") requirements.block = readShape();
      if (token == ".reqnctapercluster") requirements.cluster = readShape();
      if (token == ".maxntid") requirements.maxThreads = threadsIn(readShape());
      while (token == ".pragma" && lexer_.take() != ";") {
      }
    }
    requirements.staticSharedBytes = readBody(name);
    kImageParams.check(params_ += kernel.params.size());
    description_.kernels.push_back(std::move(kernel));
    kSymbols.check(description_.kernels.size());
  }

  // Returns the shared memory that the body declares. Only the driver knows what its callees add.
  std::uint32_t readBody(std::string_view kernel) {
    std::uint32_t sharedBytes = 0;
    bool startsStatement = true;
    for (std::size_t depth = 1; depth > 0;) {
      const std::string_view token = takeFromBody(kernel, depth);
      if (startsStatement && token == ".shared") {
        const DeclaredType type = readType();
        do {
          takeName();
          sharedBytes = clamp32(std::uint64_t{sharedBytes} + clamp32(readSize(type)));
        } while (lexer_.accept(","));
      }
      startsStatement = token == ";" || token == "{" || token == "}";
    }
    return sharedBytes;
  }

  // Skips an initializer whose "=" has been consumed. Returns the number of values.
  std::uint64_t skipInitializer() {
    std::uint64_t values = 1;
    for (std::int64_t depth = 0; lexer_.peek() != ";" && (depth > 0 || lexer_.peek() != ",");) {
      const std::string_view token = lexer_.take();
      if (token == "{") ++depth;
      if (token == "}") --depth;
      if (token == ",") ++values;
    }
    return values;
  }

  void readVariables(bool external) {
    const DeclaredType type = readType();
    do {
      const std::string_view name = takeName();
      std::uint64_t bytes = readSize(type);
      const std::uint64_t values = lexer_.accept("=") ? skipInitializer() : 0;
      if (bytes == 0) bytes = values * type.bytes;
      if (!external && !isCompilerGenerated(name)) description_.variables.push_back({std::string(name), bytes});
      kSymbols.check(description_.variables.size());
    } while (lexer_.accept(","));
    if (lexer_.peek().empty()) lexer_.expect(";");
  }

  PtxLexer lexer_;
  CallGraph<std::string_view> calls_;
  Description description_{.format = Format::Ptx};
  std::uint64_t params_ = 0;
};

}  // namespace

bool isPtx(Bytes file) { return PtxLexer(asText(file)).peek() == ".version"; }

// NVIDIA's assembler stops at a NUL, and refuses any byte beyond ASCII, even in a comment.
void cleanPtx(std::vector<std::byte>& code) {
  std::string_view text = asText(code).substr(0, asText(code).find('\0'));
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::byte* out = code.data();
  char previous = 0;
  for (const char character : text) {
    const auto byte = static_cast<std::byte>(character == '\r' ? '\n' : character);
    if (character != '\n' || previous != '\r') *out++ = byte < std::byte{0x80} ? byte : std::byte{'?'};
    previous = character;
  }
  code.resize(static_cast<std::size_t>(out - code.data()));
  if (!asText(code).ends_with('\n')) code.push_back(std::byte{'\n'});
}

Description describePtx(Bytes file) { return PtxReader(asText(file)).read(); }

}  // namespace pka::image
