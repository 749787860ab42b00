// How a subcommand declares its name, its options and its code. CLI11 is slow to compile, so only main.cpp includes it.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace pka::cli {

struct Option {
  std::string names;  // in CLI11's syntax: "-o,--output", or "FILE" for a positional one
  std::string help;
  // A bool makes the option a flag. A vector gets one value each time a named option is given, or, for a positional
  // option, all remaining arguments.
  std::variant<bool*, std::string*, std::vector<std::string>*> value;
  bool required = false;
};

// A mistake on the command line, which makes the program exit with status 2. Any other exception gives status 1. Either
// way the message goes to stderr.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Runs `work`. If it throws, the error is thrown again with `place` in front of its message.
template <typename Work>
auto at(const std::string& place, const Work& work) {
  try {
    return work();
  } catch (const UsageError& error) {
    throw UsageError(place + ": " + error.what());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(place + ": " + error.what());
  }
}

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;  // they point into state that `run` owns
  std::function<int()> run;     // returns the exit status
  // For a command with a syntax of its own: this gets all of its arguments, and there are no options.
  std::vector<std::string>* unparsed = nullptr;
};

// A subcommand adds itself to the program by defining a static Registration in its source file.
struct Registration {
  explicit Registration(Command (*describe)());
};

}  // namespace pka::cli
