#include "compiler/frontend/watched_files.h"

#include "compiler/driver/files_seen.h"

namespace pka::compiler {
namespace {

class WatchedFile : public llvm::vfs::File {
 public:
  WatchedFile(std::unique_ptr<File> file, std::string path, std::uint64_t stamp)
      : file_(std::move(file)), path_(std::move(path)), stamp_(stamp) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return file_->status(); }
  llvm::ErrorOr<std::string> getName() override { return file_->getName(); }
  std::error_code close() override { return file_->close(); }

  // A file that is mapped into memory could change after it has been noted, so each is taken to be volatile.
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t size,
                                                               bool needsTerminator, bool /*isVolatile*/) override {
    auto read = file_->getBuffer(name, size, needsTerminator, /*IsVolatile=*/true);
    if (read) filesSeenByThisProcess().addText(path_, stamp_, (*read)->getBuffer());
    return read;
  }

 private:
  std::unique_ptr<File> file_;
  std::string path_;
  std::uint64_t stamp_;
};

class WatchedFiles : public llvm::vfs::ProxyFileSystem {
 public:
  WatchedFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    auto status = ProxyFileSystem::status(path);
    note(path.str(), status.getError());
    return status;
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const std::uint64_t stamp = FilesSeen::stampOf(path.str());
    auto file = ProxyFileSystem::openFileForRead(path);
    note(path.str(), file.getError());
    if (!file) return file;
    return std::unique_ptr<llvm::vfs::File>(std::make_unique<WatchedFile>(std::move(*file), path.str(), stamp));
  }

  llvm::vfs::directory_iterator dir_begin(const llvm::Twine& folder, std::error_code& error) override {
    seen_.addListing(folder.str());
    return ProxyFileSystem::dir_begin(folder, error);
  }

 private:
  void note(const std::string& path, std::error_code error) {
    error == std::errc::no_such_file_or_directory ? seen_.addAbsent(path) : seen_.addPresence(path);
  }

  FilesSeen& seen_ = filesSeenByThisProcess();
};

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watchedFiles() { return llvm::makeIntrusiveRefCnt<WatchedFiles>(); }

}  // namespace pka::compiler
