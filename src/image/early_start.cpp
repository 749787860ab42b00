#include "image/early_start.h"

#include <vector>

#include "image/formats/ptx_header.h"
#include "image/formats/ptx_lexer.h"
#include "image/sm_target.h"
#include "support/text.h"

namespace pka::image {
namespace {

constexpr std::string_view kWait = " griddepcontrol.wait;";
// PTX orders no read-only load against the wait, but an assembler cannot move a load above a loop that might not end.
// The condition needs no memory, and does no harm when it happens to hold.
constexpr std::string_view kWaitInLoop =
    " { .reg .pred %pka_again; .reg .b32 %pka_clock; $pka_wait: mov.u32 %pka_clock, %clock; griddepcontrol.wait;"
    " setp.eq.u32 %pka_again, %pka_clock, 0; @%pka_again bra.uni $pka_wait; }";
constexpr std::string_view kFirstVersionWithWait = "7.8";

// Older PTX may have instructions that these lack, or rely on warps that run in step.
constexpr std::string_view kOldestVersion = "7.0";
constexpr int kOldestSm = 70;

struct Body {
  std::string_view kernel;  // empty for anything else in braces
  std::string_view openingBrace;
  bool calls = false;
  bool hasReadOnlyLoads = false;
  bool mustStartLate = false;
};

// The wait does not refresh the cache of constant memory, which the earlier kernel may have written through a pointer.
// And a kernel that has a wait of its own may mean to do some work before it.
bool forbidsEarlyStart(std::string_view token) {
  return token.find(".const") != std::string_view::npos || token.starts_with("griddepcontrol");
}

bool isReadOnlyLoad(std::string_view token) {
  return token.find(".nc") != std::string_view::npos || token.starts_with("ldu.") || token.starts_with("tex.") ||
         token.starts_with("tld4.");
}

Body readBody(PtxLexer& lexer, std::string_view kernel, std::string_view openingBrace) {
  Body body{kernel, openingBrace};
  for (std::size_t depth = 1; depth > 0;) {
    const std::string_view token = lexer.take();
    if (token == "{") ++depth;
    if (token == "}") --depth;
    body.calls |= token == "call" || token == "call.uni";
    body.hasReadOnlyLoads |= isReadOnlyLoad(token);
    body.mustStartLate |= forbidsEarlyStart(token);
  }
  return body;
}

std::vector<Body> findKernelsThatMayStartEarly(PtxLexer& lexer) {
  std::vector<Body> kernels;
  bool callsForbidIt = false;
  for (std::string_view kernel; !lexer.peek().empty();) {
    const std::string_view token = lexer.take();
    if (token == ".entry") kernel = lexer.take();
    while (token == ".pragma" && lexer.take() != ";") {
    }
    if (token == "{") {
      const Body body = readBody(lexer, kernel, token);
      if (kernel.empty()) callsForbidIt |= body.mustStartLate;
      if (!kernel.empty() && !body.mustStartLate) kernels.push_back(body);
    }
    if (token == "{" || token == ";") kernel = {};
  }
  std::erase_if(kernels, [&](const Body& body) { return body.calls && callsForbidIt; });
  return kernels;
}

bool isOlder(std::string_view version, std::string_view other) {
  return takeLeadingNumber<double>(version) < takeLeadingNumber<double>(other);
}

}  // namespace

std::optional<std::string> allowEarlyStart(std::string_view ptx) {
  PtxLexer lexer(ptx);
  const PtxHeader header = readPtxHeader(lexer);
  const int sm = SmTarget(header.target).number;
  if (isOlder(header.version, kOldestVersion) || sm < kOldestSm || header.isForDebugger) return std::nullopt;
  const std::vector<Body> kernels = findKernelsThatMayStartEarly(lexer);
  if (kernels.empty()) return std::nullopt;

  std::string result;
  std::size_t copied = 0;
  const auto replace = [&](std::string_view token, std::string_view text) {
    const auto start = static_cast<std::size_t>(token.data() - ptx.data());
    result.append(ptx, copied, start - copied).append(text);
    copied = start + token.size();
  };
  if (isOlder(header.version, kFirstVersionWithWait)) replace(header.version, kFirstVersionWithWait);
  if (sm < kFirstSmWithEarlyStart) replace(header.target, concat("sm_", kFirstSmWithEarlyStart));
  for (const Body& body : kernels) {
    replace(body.openingBrace, concat('{', body.hasReadOnlyLoads || body.calls ? kWaitInLoop : kWait));
  }
  result.append(ptx, copied);
  for (const Body& body : kernels) result += concat("\n.visible .global .b8 ", kEarlyStartMark, body.kernel, ';');
  return result + '\n';
}

}  // namespace pka::image
