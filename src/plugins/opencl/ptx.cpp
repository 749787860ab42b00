#include "plugins/opencl/ptx.h"

#include <memory>

#include "image/formats/ptx_lexer.h"

namespace pka::opencl {
namespace {

bool hasDynamicSharedArray(std::string_view ptx) {
  for (image::PtxLexer lexer(ptx); !lexer.peek().empty();) {
    if (lexer.take() == ".extern" && lexer.peek() == ".shared") return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> withSharedParameter(std::string_view ptx) {
  if (!hasDynamicSharedArray(ptx)) return std::nullopt;
  constexpr std::string_view kParameter = ".param .u64 .ptr .shared .align 16 pka_dynamic_shared";

  std::string out;
  std::size_t copied = 0;
  const auto insertAt = [&](const char* place, std::string_view before, std::string_view after) {
    const auto position = static_cast<std::size_t>(place - ptx.data());
    out.append(ptx, copied, position - copied).append(before).append(kParameter).append(after);
    copied = position;
  };

  for (image::PtxLexer lexer(ptx); !lexer.peek().empty();) {
    if (lexer.take() != ".entry" || lexer.peek().empty()) continue;
    const std::string_view name = lexer.take();
    if (!lexer.accept("(")) {
      insertAt(std::to_address(name.end()), "(", ")");
      continue;
    }
    const bool isEmpty = lexer.peek() == ")";
    while (!lexer.peek().empty() && lexer.peek() != ")") lexer.take();
    insertAt(std::to_address(lexer.peek().begin()), isEmpty ? "" : ", ", "");
  }
  return out.append(ptx, copied);
}

}  // namespace pka::opencl
