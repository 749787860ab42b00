#include <algorithm>

#include "cli/stubs/stubs.h"
#include "support/text.h"

namespace pka::cli::stubs {
namespace {

constexpr std::size_t kCharactersPerLine = 64;

bool needsNoEscape(char c) {
  return c >= ' ' && c <= '~' && std::string_view("\"\\&!?/").find(c) == std::string_view::npos;
}

// Writes Fortran that sets `name`. Fortran has no escapes and limits a statement's length, so the name is set piece by
// piece, with special characters given by their codes. A trailing blank gets a NUL after it, so that it is not trimmed.
std::string setName(std::string name) {
  if (name.ends_with(' ')) name += '\0';
  std::string out = concat("    character(", name.size(), ") :: name\n");
  for (std::size_t start = 0; start < name.size();) {
    const std::string_view rest = std::string_view(name).substr(start, kCharactersPerLine);
    const std::string_view plain(rest.begin(), std::ranges::find_if_not(rest, needsNoEscape));
    const std::size_t end = start + std::max<std::size_t>(plain.size(), 1);
    const int code = static_cast<unsigned char>(rest.front());
    out += concat("    name(", start + 1, ':', end,
                  ") = ", plain.empty() ? concat("char(", code, ')') : concat('"', plain, '"'), '\n');
    start = end;
  }
  return out;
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
  out += setName(stub.kernelName) + assignments;
  out += "    call pka_module_get_kernel(kernel, module, name, stat)\n";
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
