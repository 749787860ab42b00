// Editors that know no CUDA reformat a launch as `kernel<< <grid, block>> >()`, and nvcc accepts that. clang wants each
// bracket as one token, so the brackets are closed up as a file is read. Nothing else moves.
#include "compiler/frontend/spaced_launches.h"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/frontend/hooks.h"
#include "compiler/frontend/watched_files.h"

namespace pka::compiler {
namespace {

void closeUpBrackets(llvm::MutableArrayRef<char> text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = 1;
  language.LineComment = language.RawStringLiterals = language.CUDA = 1;
  clang::Lexer lexer(clang::SourceLocation(), language, text.begin(), text.begin(), text.end());
  // Joins the next token to this one if it is a lone `bracket` on the same line.
  const auto join = [&](char bracket) {
    char* const gap = text.begin() + lexer.getCurrentBufferOffset();
    char* const next = gap + std::strspn(gap, " \t");
    if (*next != bracket || next[1] == bracket) return false;
    std::swap(*gap, *next);
    return true;
  };
  bool isInLaunch = false;
  bool followsOperator = false;  // as in `operator<< <T>`
  for (clang::Token token; !lexer.LexFromRawLexer(token);) {
    if (token.is(clang::tok::lesslessless) || (token.is(clang::tok::lessless) && !followsOperator && join('<'))) {
      isInLaunch = true;
    } else if (token.isOneOf(clang::tok::greatergreatergreater, clang::tok::semi) ||
               (isInLaunch && token.is(clang::tok::greatergreater) && join('>'))) {
      isInLaunch = false;
    }
    followsOperator = token.is(clang::tok::raw_identifier) && token.getRawIdentifier() == "operator";
  }
}

class SourceFile : public llvm::vfs::File {
 public:
  explicit SourceFile(std::unique_ptr<File> file) : file_(std::move(file)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return file_->status(); }
  llvm::ErrorOr<std::string> getName() override { return file_->getName(); }
  std::error_code close() override { return file_->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t size,
                                                               bool needsTerminator, bool isVolatile) override {
    auto read = file_->getBuffer(name, size, needsTerminator, isVolatile);
    if (!read) return read;
    return withLaunchesClosedUp(std::move(*read));
  }

 private:
  std::unique_ptr<File> file_;
};

class SourceFiles : public llvm::vfs::ProxyFileSystem {
 public:
  SourceFiles() : ProxyFileSystem(watchedFiles()) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) return file;
    return std::unique_ptr<llvm::vfs::File>(std::make_unique<SourceFile>(std::move(*file)));
  }
};

}  // namespace

std::unique_ptr<llvm::MemoryBuffer> withLaunchesClosedUp(std::unique_ptr<llvm::MemoryBuffer> source) {
  const llvm::StringRef text = source->getBuffer();
  if (!text.contains("<< <") && !text.contains(">> >")) return source;
  auto copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(text.size(), source->getBufferIdentifier());
  llvm::copy(text, copy->getBufferStart());
  closeUpBrackets(copy->getBuffer());
  return copy;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> filesWithLaunchesClosedUp() {
  return llvm::makeIntrusiveRefCnt<SourceFiles>();
}

}  // namespace pka::compiler
