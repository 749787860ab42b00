#include "core/base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "core/base/process.h"
#include "support/environment.h"
#include "support/system_files.h"

namespace pka {
namespace {

constexpr std::uint32_t kOff = PKA_LOG_WARNING + 1;

std::uint32_t requestedLevel() {
  const std::string_view name = environment::kLog.value();
  if (name.empty() || name == "off" || name == "0") return kOff;
  if (name == "debug" || name == "trace") return PKA_LOG_DEBUG;
  if (name == "warning" || name == "warn" || name == "error") return PKA_LOG_WARNING;
  return PKA_LOG_INFO;
}

// This logger is kept out of spdlog's global registry, which belongs to the application.
struct Logger : spdlog::logger {
  Logger() : spdlog::logger("pka", std::make_shared<spdlog::sinks::stderr_sink_mt>()) {
    set_pattern("[pka %P %H:%M:%S.%e %l] %v");
    set_level(spdlog::level::debug);
  }
};

}  // namespace

bool logEnabled(std::uint32_t level) noexcept {
  static const std::uint32_t threshold = requestedLevel();
  return level >= threshold && threshold != kOff;
}

void writeLog(std::uint32_t level, const char* message) noexcept {
  if (!logEnabled(level)) return;
  const auto severity = level == PKA_LOG_DEBUG  ? spdlog::level::debug
                        : level == PKA_LOG_INFO ? spdlog::level::info
                                                : spdlog::level::warn;
  const WriteSignalsIgnored ignored;
  try {
    neverDestroyed<Logger>().log(severity, spdlog::string_view_t(message));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): there is nowhere left to say so
  }
}

}  // namespace pka
