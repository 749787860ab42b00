// Reads C++ symbols. __cxa_demangle will not do: it gives up beyond 1,024 characters, which template kernels pass, and
// its output can grow exponentially with its input. This one takes time and memory in proportion to the symbol.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pka::image {

struct Demangled {
  // Spelled as c++filt does: "ns::scale<float>". "ns::scale<...>" if the arguments are too much or cannot be read, and
  // the symbol itself if it is not C++. A SYCL symbol, _ZTS<type>, gives its type.
  std::string name;
  std::string returnType;                          // only a template's symbol has it
  std::optional<std::vector<std::string>> params;  // of a function, if they could be read
  bool paramsAreCertain = false;                   // enough so to refuse a launch by them
  bool isStatic = false;                           // it, or a type that it names, belongs to one source file
};

Demangled demangle(std::string_view symbol);

// Without what nvcc and clang add to a static name, to keep it apart from its namesakes when they link device code.
std::string_view symbolAsDeclared(std::string_view symbol);

}  // namespace pka::image
