#include "cli/build/host_index_hint.h"

#include <algorithm>

#include "cli/build/cpp_tokens.h"
#include "support/text.h"

namespace pka::cli::build {
namespace {

using Tokens = std::span<const std::string_view>;

// Parts of casts and types that leave any number below 2^31 as it is.
bool isHarmless(std::string_view token) {
  return isOneOf(token, {"const", "int", "unsigned", "long", "size_t", "ptrdiff_t", "int32_t", "uint32_t", "int64_t",
                         "uint64_t", "std", ":", "static_cast", "<", ">"});
}

bool isGlobalIndex(Tokens expression) {
  std::string bare;
  int depth = 0;
  for (const std::string_view token : expression) {
    const int step = static_cast<int>(isOneOf(token, {"(", "{"})) - static_cast<int>(isOneOf(token, {")", "}"}));
    depth += step;
    if (token == "+" && depth != 0) return false;
    if (step == 0 && !isHarmless(token)) bare += token;
  }
  return isOneOf(bare, {"blockIdx.x*blockDim.x+threadIdx.x", "blockDim.x*blockIdx.x+threadIdx.x",
                        "threadIdx.x+blockIdx.x*blockDim.x", "threadIdx.x+blockDim.x*blockIdx.x"});
}

// Takes over `if (i < n` or `if (i >= n` at `start`, where nothing binds tighter to n.
void skipTest(IndexHint& hint, Tokens body, std::size_t start, std::string_view index, Tokens params) {
  const auto at = [&](std::size_t offset) { return start + offset < body.size() ? body[start + offset] : ""; };
  const bool isBelow = at(3) == "<";
  if (at(0) != "if" || at(1) != "(" || at(2) != index || (!isBelow && (at(3) != ">" || at(4) != "="))) return;
  const std::size_t bound = isBelow ? 4 : 5;
  const auto param = std::ranges::find(params, at(bound));
  if (param == params.end() || !isOneOf(at(bound + 1), {")", "&", "|"})) return;
  hint.boundParam = static_cast<int>(param - params.begin());
  hint.replacements[start + 2] = concat(isBelow ? "(pkaIndexHint.taken || " : "(!pkaIndexHint.taken && ", index);
  hint.replacements[start + bound] = concat(*param, ')');
}

}  // namespace

std::optional<IndexHint> findIndexHint(Tokens body, Tokens params) {
  const std::size_t equals = std::ranges::find(body, "=") - body.begin();
  const std::size_t end = std::ranges::find(body, ";") - body.begin();
  if (equals < 2 || end <= equals || end == body.size()) return std::nullopt;
  const Tokens type = body.first(equals - 1);
  const Tokens expression = body.subspan(equals + 1, end - equals - 1);
  const auto isPlainType = [](std::string_view token) { return token == "auto" || isHarmless(token); };
  if (!std::ranges::all_of(type, isPlainType) || !isGlobalIndex(expression)) return std::nullopt;
  const auto hidesBuiltIn = [](std::string_view name) { return isOneOf(name, {"threadIdx", "blockIdx", "blockDim"}); };
  if (std::ranges::any_of(params, hidesBuiltIn)) return std::nullopt;
  // With a barrier there is no loop to vectorise.
  if (std::ranges::find(body, "__syncthreads") != body.end()) return std::nullopt;

  const std::string_view index = body[equals - 1];
  const bool isDeduced = std::ranges::find(type, "auto") != type.end();
  const std::string cast =
      concat("static_cast<decltype(", isDeduced ? onOneLine(expression) : std::string(index), ")>");
  IndexHint hint;
  hint.replacements[equals] = concat("= pkaIndexHint.taken ? ", cast, "(pkaIndexHint.index) : ", cast, '(');
  hint.replacements[end] = ");";
  skipTest(hint, body, end + 1, index, params);
  return hint;
}

}  // namespace pka::cli::build
