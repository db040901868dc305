#include "monitoring/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <unistd.h>

namespace hairtrigger {
namespace {

void write(spdlog::level::level_enum level, std::string_view line) {
  static const auto logger = [] {
    auto made = spdlog::stderr_color_mt("hairtrigger");
    const std::string eraseProgressBar = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
    made->set_pattern(eraseProgressBar + "%Y-%m-%d %T.%e %^%l%$: %v");
    return made;
  }();
  logger->log(level, spdlog::string_view_t(line));
}

}  // namespace

void logInfo(std::string_view line) { write(spdlog::level::info, line); }
void logWarning(std::string_view line) { write(spdlog::level::warn, line); }
void logError(std::string_view line) { write(spdlog::level::err, line); }

}  // namespace hairtrigger
