#include "compiler/run_time/compile.h"

#include <filesystem>

#include "compiler/driver/files_seen.h"
#include "compiler/driver/system.h"
#include "compiler/run_time/cache.h"
#include "support/environment.h"

namespace pka::compiler {
namespace {

// All that is known to matter before the compiler has run. The files that it then looks at are a part of its result.
std::string keyOf(const Request& request) {
  FilesSeen compiler;
  compiler.addTool(compilerProgram());
  std::string key = concat(PKA_VERSION, encode(request), compiler.encode());
  for (const char* readByClang : {"CPATH", "CPLUS_INCLUDE_PATH", "SOURCE_DATE_EPOCH"}) {
    key += environmentValue(readByClang) + '\0';
  }
  std::error_code ignored;
  if (request.settings.debug) key += std::filesystem::current_path(ignored);  // debug information names it
  return key;
}

std::uint64_t cacheLimit() {
  constexpr std::uint64_t kDefaultMiB = 256;
  return std::min(environment::kCompileCacheLimit.number().value_or(kDefaultMiB), UINT64_MAX >> 24) << 20;
}

}  // namespace

Compiled compileWithCache(Request request, bool usesCache, const WhileWaiting& whileWaiting) {
  const std::uint64_t limit = cacheLimit();
  if (!usesCache || limit == 0) return runCompiler(std::move(request), whileWaiting);

  const std::string key = keyOf(request);
  std::optional<CacheFolder> folder;
  for (const CachePlace& place : cachePlaces()) {
    folder = CacheFolder::open(place);
    if (!folder) continue;
    if (std::optional<Compiled> found = CacheEntry(*folder, key).read()) return std::move(*found);
    if (folder->isWritable()) break;
    folder.reset();
  }
  if (!folder) return runCompiler(std::move(request), whileWaiting);

  const CacheEntry entry(*folder, key);
  EntryLock lock(entry, whileWaiting);
  if (std::optional<Compiled> found = entry.read()) return std::move(*found);
  Compiled compiled = runCompiler(std::move(request), [&] {
    lock.showProgress();
    whileWaiting();
  });
  entry.write(compiled, limit);
  return compiled;
}

}  // namespace pka::compiler
