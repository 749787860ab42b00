#include "cli/stubs/stubs.h"
#include "support/text.h"

namespace pka::cli::stubs {
namespace {

constexpr std::size_t kCharactersPerLine = 64;

// Fortran has no escapes, so other characters are joined on by their codes. The NUL keeps a trailing blank.
std::string literal(std::string_view text) {
  std::string out = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i > 0 && i % kCharactersPerLine == 0) out += "\" // &\n        \"";
    const char c = text[i];
    const auto code = static_cast<unsigned char>(c);
    if (code >= ' ' && code <= '~' && std::string_view("\"\\&!?/").find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += concat("\" // char(", static_cast<int>(code), ") // &\n        \"");
    }
  }
  return out + (text.ends_with(' ') ? "\" // char(0)" : "\"");
}

std::string subroutine(const Stub& stub) {
  std::vector<std::string> names{"module", "config"};
  std::string declarations;
  std::string assignments;
  for (const Param& param : stub.params) {
    const Spelling& spelling = param.type.fortran;
    declarations += concat("    ", spelling.type, ", intent(in) :: ", param.identifier, '\n');
    assignments += concat("    args(", names.size() - 1, ") = ", param.argument(spelling), '\n');
    names.push_back(param.identifier);
  }
  names.insert(names.end(), {"queue", "stat"});

  std::string out = concat("\n  ! ", stub.summary, '\n');
  out += wrapList("  subroutine " + stub.identifier, names, "", " &");
  out += "    type(pka_module), intent(in) :: module\n    type(pka_launch_config), intent(in) :: config\n";
  out += declarations;
  out += "    type(pka_queue), intent(in) :: queue\n    integer, intent(out), optional :: stat\n";
  out += concat("    type(pka_kernel) :: kernel\n    type(pka_argument) :: args(", stub.params.size(), ")\n");
  out += assignments;
  out += concat("    call pka_module_get_kernel(kernel, module, ", literal(stub.kernelName), ", stat)\n");
  out += "    if (present(stat)) then\n      if (stat /= PKA_SUCCESS) return\n    end if\n";
  return out + "    call pka_launch_kernel(kernel, config, args, queue, stat)\n  end subroutine\n";
}

}  // namespace

std::string writeFortran(std::span<const Stub> stubs, std::string_view unit) {
  std::string out = concat("! Typed launch subroutines, written by `pka stubs`.\nmodule ", unit, '\n');
  out += "  use, intrinsic :: iso_c_binding\n  use pka\n  implicit none\n  private\n";
  for (const Stub& stub : stubs) out += concat("  public :: ", stub.identifier, '\n');
  out += "\ncontains\n";
  for (const Stub& stub : stubs) out += subroutine(stub);
  return concat(out, "\nend module ", unit, '\n');
}

}  // namespace pka::cli::stubs
