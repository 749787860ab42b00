// Lets the plugin act before a library's exit handlers, even those that the library has yet to register.
#pragma once

#include <span>
#include <string_view>

namespace pka::opencl {

// Makes `first` run before each exit handler and static destructor that these libraries register from now on. They
// are the loaded libraries whose file names start with one of `prefixes`. Call this only once.
void runBeforeLaterExitHandlers(std::span<const std::string_view> prefixes, void (*first)());

}  // namespace pka::opencl
