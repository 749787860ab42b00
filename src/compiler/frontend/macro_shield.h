// Which of the user's macros pka's headers see.
#pragma once

#include <string_view>

namespace pka::compiler {

// Whether a macro is one of those that are meant for headers. All others are hidden from them.
bool configuresHeaders(std::string_view macro);

}  // namespace pka::compiler
