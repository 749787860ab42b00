// A demangler for C++ symbols. pka does not use __cxa_demangle, which gives up beyond 1,024 characters (template
// kernels often have more), and whose output can grow exponentially with its input. This demangler takes time and
// memory in proportion to the symbol's length.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pka::image {

struct Demangled {
  // The name as c++filt spells it: "ns::scale<float>". It is "ns::scale<...>" if the template arguments are too long or
  // cannot be read, and the symbol itself if that is not C++. For a SYCL symbol, _ZTS<type>, it is the type.
  std::string name;
  std::string returnType;                          // only a template's symbol includes the return type
  std::optional<std::vector<std::string>> params;  // a function's parameter types, if they could be read
  bool paramsAreCertain = false;                   // `params` is reliable enough to refuse a launch that does not match
  bool isStatic = false;                           // the symbol, or a type that it names, is private to one source file
};

Demangled demangle(std::string_view symbol);

// Removes the prefix or suffix that nvcc and clang add to a static symbol. They add it so that equal names from
// different source files do not clash when device code is linked.
std::string_view symbolAsDeclared(std::string_view symbol);

}  // namespace pka::image
