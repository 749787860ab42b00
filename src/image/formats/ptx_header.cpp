#include "image/formats/ptx_header.h"

namespace pka::image {

PtxHeader readPtxHeader(PtxLexer& lexer) {
  PtxHeader header;
  lexer.expect(".version");
  if (lexer.peek().size() > 8 || lexer.peek().find_first_not_of("0123456789.") != std::string_view::npos) {
    lexer.refuseToken("a version");
  }
  header.version = lexer.take();
  lexer.expect(".target");
  do {
    const std::string_view word = lexer.take();
    if (word.starts_with("sm_") || word.starts_with("compute_")) header.target = word;
    header.isForDebugger |= word == "debug";
  } while (lexer.accept(","));
  if (header.target.empty()) refuse("the PTX is truncated or damaged: its .target line names no sm_ target");
  return header;
}

}  // namespace pka::image
