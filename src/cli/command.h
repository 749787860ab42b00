// How a subcommand declares itself. CLI11 is slow to compile, so only the parser's own source includes it.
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
  // A bool is a flag. A vector takes one value each time a named option is given, or all remaining positional ones.
  std::variant<bool*, std::string*, std::vector<std::string>*> value;
  bool required = false;
};

// Exits with status 2. Any other exception exits with 1. Either way its message goes to stderr.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Runs `work`, and puts `place` in front of its error.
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
};

// A static one of these in a subcommand's source adds it to the program.
struct Registration {
  explicit Registration(Command (*describe)());
};

}  // namespace pka::cli
