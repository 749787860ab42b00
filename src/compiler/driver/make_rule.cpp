#include "compiler/driver/make_rule.h"

#include <stdexcept>
#include <utility>

#include "support/text.h"

namespace pka::compiler {

std::string escapeForMake(std::string_view path) {
  if (path.find_first_of("\n;=") != std::string_view::npos || path.ends_with('\\')) {
    throw std::runtime_error(concat("--depfile: a make rule cannot name ", abbreviate(path),
                                    ", since the path has a newline, ';' or '=', or ends in a backslash; rename it"));
  }
  std::string escaped;
  std::size_t backslashes = 0;  // make takes these literally, unless they come before a special character
  for (const char c : path) {
    if (std::string_view(" \t#:|").find(c) != std::string_view::npos) escaped.append(backslashes + 1, '\\');
    if (c == '$') escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

std::string writeMakeRule(const std::string& target, const std::set<std::string>& files) {
  Arguments escaped;
  for (const std::string& file : files) escaped.push_back(escapeForMake(file));
  return concat(escapeForMake(target), ": ", join(escaped, " \\\n  "), '\n');
}

Arguments readMakeRule(std::string_view rule) {
  Arguments files;
  std::string name;
  for (std::size_t i = rule.find(':') + 1; i <= rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      name += rule[++i];
    } else if (!pair.empty() && pair != "\\\n" && kWhiteSpace.find(pair[0]) == std::string_view::npos) {
      name += pair[0];
    } else if (!name.empty()) {
      files.push_back(std::exchange(name, ""));
    }
  }
  return files;
}

}  // namespace pka::compiler
