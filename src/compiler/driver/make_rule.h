// The rules that tell make and Ninja which files a build read.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "compiler/driver/request.h"

namespace pka::compiler {

// Both throw for a path that a rule cannot hold, such as one with a newline.
std::string escapeForMake(std::string_view path);
std::string writeMakeRule(const std::string& target, const std::set<std::string>& files);

// The files in a rule that another compiler wrote.
Arguments readMakeRule(std::string_view rule);

}  // namespace pka::compiler
