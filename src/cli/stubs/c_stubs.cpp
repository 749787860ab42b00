#include "cli/stubs/stubs.h"
#include "support/text.h"

namespace pka::cli::stubs {
namespace {

constexpr std::size_t kMaxLiteral = 4095;  // C99's limit

// A question mark is escaped too, since it could start a trigraph.
std::string escaped(char c) {
  const auto code = static_cast<unsigned char>(c);
  if (code >= ' ' && code <= '~' && std::string_view("\"'\\?").find(c) == std::string_view::npos) return {c};
  return concat('\\', code / 64, code / 8 % 8, code % 8);
}

// The C initializer for a char array that holds `text`.
std::string initialiser(std::string_view text) {
  constexpr std::size_t kCharactersPerLine = 24;
  std::string out;
  if (text.size() <= kMaxLiteral) {
    for (const char c : text) out += escaped(c);
    return concat('"', out, '"');
  }
  for (std::size_t i = 0; i < text.size(); ++i) {
    out += concat(i % kCharactersPerLine == 0 ? "\n      '" : "'", escaped(text[i]), "',");
  }
  return concat('{', out, "0}");
}

std::string function(const Stub& stub) {
  std::vector<std::string> params{"pkaModule_t module", "const pkaLaunchConfig_t* config"};
  std::string args;
  for (const Param& param : stub.params) {
    const Spelling& spelling = param.type.c;
    params.push_back(concat(spelling.type, ' ', param.identifier));
    args += concat("      ", param.argument(spelling), ",\n");
  }
  params.emplace_back("pkaQueue_t queue");

  std::string out = concat("\n/* ", stub.summary, " */\n");
  out += wrapList("static inline pkaResult_t " + stub.identifier, params, " {", "");
  if (!args.empty()) out += concat("  const pkaArg_t args[] = {\n", args, "  };\n");
  out += concat("  pkaKernel_t kernel; /* \"", stub.title, "\" */\n");
  std::string name = initialiser(stub.kernelName);
  if (stub.kernelName.size() > kMaxLiteral) {
    out += concat("  static const char name[] = ", name, ";\n");
    name = "name";
  }
  out += concat("  const pkaResult_t result = pkaModuleGetKernel(&kernel, module, ", name, ");\n");
  out += concat("  return result != PKA_SUCCESS ? result : pkaLaunchKernel(kernel, config, ",
                args.empty() ? "NULL" : "args", ", ", stub.params.size(), ", queue);\n}\n");
  return out;
}

}  // namespace

std::string writeC(std::span<const Stub> stubs, std::string_view unit) {
  std::string out = "/* Typed launch functions, written by `pka stubs`. */\n";
  out += concat("#ifndef PKA_STUBS_", unit, "\n#define PKA_STUBS_", unit, "\n\n#include <pka/pka.h>\n");
  for (const Stub& stub : stubs) out += function(stub);
  return out + "\n#endif\n";
}

}  // namespace pka::cli::stubs
