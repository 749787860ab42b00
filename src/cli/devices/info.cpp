#include <iomanip>
#include <iostream>

#include "cli/command.h"
#include "cli/devices/built_in.h"
#include "cli/devices/machine.h"
#include "support/environment.h"

namespace pka::cli {
namespace {

void printDefaultDevice() {
  std::cout << "A program with no selector gets ";
  try {
    std::cout << title(Device::select()) << ".\n";
  } catch (const Exception& error) {
    std::cout << "an error: " << error.what() << '\n';
  }
}

void printLauncherVariables(const char* purpose, std::span<const environment::Variable> variables) {
  std::cout << "  " << purpose << " comes from the first that is set of\n   ";
  for (const environment::Variable& variable : variables) {
    std::cout << ' ' << variable.name << (variable.value().empty() ? "" : "=") << variable.value();
  }
  std::cout << '\n';
}

void printEnvironment() {
  std::size_t width = 0;
  for (const environment::Variable& variable : environment::kAll) {
    width = std::max(width, std::string_view(variable.name).size() + 2);
  }
  std::cout << "Environment\n";
  for (const environment::Variable& variable : environment::kAll) {
    std::cout << "  " << std::left << std::setw(static_cast<int>(width)) << variable.name << variable.meaning << '\n';
    if (!variable.value().empty()) std::cout << std::string(2 + width, ' ') << "now: " << variable.value() << '\n';
  }
  printLauncherVariables("A selector's local_rank", environment::kLocalRanks);
  printLauncherVariables("A trace's %r", environment::kWorldRanks);
}

void printMachine() {
  std::cout << "pka " << libraryVersion() << "\n\n";
  for (const Device device : Device::all()) {
    printDevice(std::cout, device);
    std::cout << '\n';
  }
  printDefaultDevice();
  std::cout << '\n';
  printPlugins(std::cout);
  std::cout << describeMissingKernels() << '\n';
  printEnvironment();
}

const Registration kInfoCommand([]() -> Command {
  const auto json = std::make_shared<bool>();
  return {"info",
          "List the devices, each plugin and why it did or did not load, and the environment variables",
          {{"--json", "print for programs", json.get()}},
          [json] {
            if (*json) {
              std::cout << machineAsJson() << '\n';
            } else {
              printMachine();
            }
            return 0;
          }};
});

}  // namespace
}  // namespace pka::cli
