// The two directives that PTX starts with.
#pragma once

#include <string_view>

#include "image/formats/ptx_lexer.h"

namespace pka::image {

// The strings are the lexer's tokens.
struct PtxHeader {
  std::string_view version;  // "8.1"
  std::string_view target;   // "sm_90a" or "compute_80"
  bool isForDebugger = false;
};

// Throws if the text does not start with them.
PtxHeader readPtxHeader(PtxLexer& lexer);

}  // namespace pka::image
