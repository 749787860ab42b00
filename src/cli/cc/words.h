// How nvcc splits text into words.
#pragma once

#include <string_view>

#include "compiler/driver/request.h"

namespace pka::cli::cc {

// Splits at each comma, except one after a backslash, or within double quotes or parentheses. Drops empty items.
compiler::Arguments splitList(std::string_view text);

// Splits at white space, and removes quotes and backslashes as a shell would. Nothing is expanded.
compiler::Arguments splitWords(std::string_view text);
// The reverse, for showing a command.
std::string quoteWords(const compiler::Arguments& words);

}  // namespace pka::cli::cc
