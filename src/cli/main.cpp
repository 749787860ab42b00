#include <pka/pka.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "cli/command.h"
#include "support/text.h"

namespace pka::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

std::vector<Command>& commands() {
  static std::vector<Command> registered;
  return registered;
}

void addOption(CLI::App& parser, const Option& option) {
  std::visit(
      [&]<typename Value>(Value* value) {
        if constexpr (std::is_same_v<Value, bool>) {
          parser.add_flag(option.names, *value, option.help);
        } else {
          CLI::Option* added = parser.add_option(option.names, *value, option.help)->required(option.required);
          if (added->nonpositional()) added->allow_extra_args(false);
        }
      },
      option.value);
}

int run(const Command& command) {
  try {
    const int status = command.run();
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const std::bad_alloc&) {
    std::cerr << "pka " << command.name << ": the host is out of memory\n";
    return kFailure;
  } catch (const std::exception& error) {
    std::cerr << "pka " << command.name << ": " << error.what() << '\n';
    const bool isUsage = dynamic_cast<const UsageError*>(&error) != nullptr ||
                         dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
    return isUsage ? kWrongUsage : kFailure;
  }
}

int parseAndRun(int argc, char** argv) {
  for (const Command& command : commands()) {
    if (command.unparsed == nullptr || argc < 2 || command.name != argv[1]) continue;
    command.unparsed->assign(argv + 2, argv + argc);
    return run(command);
  }
  CLI::App parser("Runs precompiled GPU kernels by name, on any vendor's device.", "pka");
  parser.set_version_flag("--version",
                          concat("pka ", PKA_VERSION_MAJOR, '.', PKA_VERSION_MINOR, '.', PKA_VERSION_PATCH));
  parser.require_subcommand(0, 1);
  std::ranges::sort(commands(), {}, &Command::name);
  for (const Command& command : commands()) {
    CLI::App* subcommand = parser.add_subcommand(command.name, command.summary);
    for (const Option& option : command.options) addOption(*subcommand, option);
  }
  try {
    parser.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return parser.exit(error) == 0 ? 0 : kWrongUsage;
  }
  for (const Command& command : commands()) {
    if (parser.got_subcommand(command.name)) return run(command);
  }
  std::cerr << parser.help();
  return kWrongUsage;
}

}  // namespace

Registration::Registration(Command (*describe)()) { commands().push_back(describe()); }

}  // namespace pka::cli

int main(int argc, char** argv) { return pka::cli::parseAndRun(argc, argv); }
