// The log, on standard error. Whatever its text, a call writes one line; floods of warnings or errors are thinned.
#pragma once

#include <string_view>

namespace hairtrigger {

void logInfo(std::string_view line);
void logWarning(std::string_view line);
void logError(std::string_view line);

}  // namespace hairtrigger
