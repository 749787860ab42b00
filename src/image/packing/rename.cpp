#include "image/packing/rename.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "image/formats/formats.h"
#include "image/formats/ptx_lexer.h"
#include "image/formats/spirv_stream.h"

namespace pka::image {
namespace {

using Names = std::unordered_set<std::string>;
using Renames = std::unordered_map<std::string_view, std::string>;

// PTX lets a kernel have these names, but also uses them as instructions and keywords, so renaming must avoid them.
constexpr auto kPtxWords =
    std::to_array<std::string_view>({"ret", "exit", "bra", "call", "trap", "brkpt", "pmevent", "debug", "generic",
                                     "WARP_SZ", "function_name", "inlined_at"});

std::string freeIdentifier(const Kernel& kernel, Names& taken) {
  std::string name = kernel.aliases.front();
  std::ranges::replace_if(name, [](char c) { return !PtxLexer::isNameCharacter(c) || c == '$' || c == '%'; }, '_');
  if (name == "_" || (name[0] >= '0' && name[0] <= '9')) name.insert(0, "k");
  while (name != kernel.symbol && (taken.contains(name) || taken.contains(name + "_param_0"))) name += '_';
  taken.insert(name);
  return name;
}

Names namesInPtx(Bytes code) {
  Names names;
  for (const std::string_view word : kPtxWords) names.emplace(word);
  for (PtxLexer lexer(asText(code)); !lexer.peek().empty();) names.emplace(lexer.take());
  return names;
}

// Gives "k" for "k_param_0". Parameters are named after their kernel, and are renamed too, or a long symbol would
// remain in them.
std::string_view stemOf(std::string_view word) {
  constexpr std::string_view kInfix = "_param_";
  const std::string_view start = word.substr(0, word.find_last_not_of("0123456789") + 1);
  return start.size() < word.size() && start.ends_with(kInfix) ? start.substr(0, start.size() - kInfix.size()) : word;
}

std::string renameInPtx(std::string_view text, const Renames& renames, const std::vector<Kernel>& kernels) {
  std::unordered_set<std::string_view> symbols;
  for (const Kernel& kernel : kernels) symbols.insert(kernel.symbol);
  std::string out;
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && PtxLexer::isNameCharacter(text[end])) ++end;
    const std::string_view word = text.substr(start, std::max<std::size_t>(end - start, 1));
    const bool isInOpcode =
        out.ends_with('.') || out.ends_with("::") || text.substr(end, 1) == "." || text.substr(end, 2) == "::";
    const auto renamed =
        end == start || isInOpcode ? renames.end() : renames.find(symbols.contains(word) ? word : stemOf(word));
    if (renamed != renames.end()) out += renamed->second;
    out += word.substr(renamed != renames.end() ? renamed->first.size() : 0);
    start += word.size();
  }
  return out;
}

// The index of the operand that holds a symbol, if the instruction has one.
std::optional<std::size_t> symbolOperand(const spirv::Instruction& in) {
  if (in.op == spirv::Op::Name) return 1;
  if (in.op == spirv::Op::EntryPoint || (in.op == spirv::Op::Decorate && in.word(1) == spirv::kLinkageAttributes))
    return 2;
  return std::nullopt;
}

// The names of functions and global variables. Local values are left out, since they may share a kernel's name.
Names namesInSpirv(Bytes code) {
  Names names;
  std::unordered_map<std::uint32_t, std::string_view> debugNames;
  bool inFunction = false;
  spirv::forEachInstruction(code, [&](const spirv::Instruction& in) {
    inFunction |= in.op == spirv::Op::Function;
    if (in.op == spirv::Op::Name) {
      debugNames[in.word(0)] = in.text(1);
    } else if (in.op == spirv::Op::Function || (in.op == spirv::Op::Variable && !inFunction)) {
      if (const auto name = debugNames.extract(in.word(1))) names.emplace(name.mapped());
    } else if (const std::optional<std::size_t> operand = symbolOperand(in)) {
      names.emplace(in.text(*operand));
    }
  });
  return names;
}

std::string renameInSpirv(Bytes code, const Renames& renames) {
  constexpr std::size_t kWord = spirv::kWordBytes;
  std::string out(asText(code.first(spirv::kHeaderBytes)));
  spirv::forEachInstruction(code, [&](const spirv::Instruction& in) {
    std::string operands(asText(in.operands));
    const std::optional<std::size_t> operand = symbolOperand(in);
    if (const auto renamed = operand ? renames.find(in.text(*operand)) : renames.end(); renamed != renames.end()) {
      std::string padded = renamed->second;
      padded.resize((padded.size() / kWord + 1) * kWord);
      operands.replace(*operand * kWord, (in.afterText(*operand) - *operand) * kWord, padded);
    }
    const std::size_t words = operands.size() / kWord + 1;
    if (words > UINT16_MAX) fail(PKA_ERROR_INVALID_VALUE, "a new name does not fit into its SPIR-V instruction");
    const std::array head{static_cast<std::uint16_t>(in.op), static_cast<std::uint16_t>(words)};
    out.append(asText(std::as_bytes(std::span(head)))).append(operands);
  });
  return out;
}

}  // namespace

void renameEntries(Image& image) {
  const bool isPtx = image.description.format == Format::Ptx;
  std::vector<Kernel>& kernels = image.description.kernels;
  const auto wantsName = [&](const Kernel& kernel) {
    const bool isReservedWord = isPtx && std::ranges::find(kPtxWords, kernel.symbol) != kPtxWords.end();
    return !kernel.aliases.empty() && kernel.aliases.front() != kernel.symbol && !isReservedWord;
  };
  if ((!isPtx && image.description.format != Format::Spirv) || std::ranges::none_of(kernels, wantsName)) return;

  Names taken = isPtx ? namesInPtx(image.code) : namesInSpirv(image.code);
  Renames renames;
  for (const Kernel& kernel : kernels) {
    if (!wantsName(kernel)) continue;
    const std::string name = freeIdentifier(kernel, taken);
    renames.emplace(kernel.symbol, name);
    const auto twin = taken.find(concat(kTwinPrefix, kernel.symbol));
    if (twin != taken.end()) renames.emplace(*twin, concat(kTwinPrefix, name));
  }
  const std::string code =
      isPtx ? renameInPtx(asText(image.code), renames, kernels) : renameInSpirv(image.code, renames);
  const Bytes bytes = asBytes(code);
  image.code.assign(bytes.begin(), bytes.end());
  for (Kernel& kernel : kernels) {
    if (auto renamed = renames.extract(kernel.symbol)) kernel.symbol = std::move(renamed.mapped());
  }
}

}  // namespace pka::image
