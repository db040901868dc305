#include "daemon/archive.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "config/detector/conditions_copy.hpp"
#include "monitoring/log.hpp"
#include "protocol/output_file.hpp"

namespace hairtrigger {
namespace {

namespace fs = std::filesystem;

/// Daemons may share the folder, and the power may fail, so a file or folder gets its name only when it is on disk.
fs::path draftIn(const fs::path& folder) { return folder / fmt::format("draft.{}", getpid()); }

void sync(const fs::path& file) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> open(std::fopen(file.c_str(), "r"), &std::fclose);
  if (!open || fsync(fileno(open.get())) != 0) {
    throw fs::filesystem_error("cannot sync", file, std::error_code(errno, std::generic_category()));
  }
}

void writeWhole(const fs::path& path, const std::string& text) {
  OutputFile draft(draftIn(path.parent_path()), IfExists::replace);
  draft.write(text);
  draft.flush();
  sync(draft.path());
  rename(draft.path(), path);
}

/// A copy is named by its content and never changed, since earlier configurations may name it.
Config withStoredConditions(const Setup& setup, const fs::path& conditions) {
  const fs::path draft = draftIn(conditions);
  remove_all(draft);
  const fs::path stored = conditions / fmt::format("{:016x}", copyConditions(setup.config, draft));
  if (!exists(draft)) return setup.config;
  const Config copy = withConditionsIn(setup.config, draft);
  const bool faithful = configurationId(copy, loadDetector(copy)) == setup.id();
  if (faithful && !exists(stored)) {
    for (const fs::path& file : fs::recursive_directory_iterator(draft)) sync(file);
    std::error_code error;
    rename(draft, stored, error);
    if (!exists(stored)) throw fs::filesystem_error("cannot rename", draft, error);  // another daemon may be first
  }
  remove_all(draft);
  if (!faithful) throw std::runtime_error("the conditions changed while they were read; reload again");
  return withConditionsIn(setup.config, stored);
}

void store(const Setup& setup) {
  const fs::path state = stateFolder(setup.config.service);
  const auto fileOf = [&](uint64_t id) { return state / "configurations" / fmt::format("{:016x}.yaml", id); };
  if (std::ranges::all_of(setup.ids, [&](uint64_t id) { return exists(fileOf(id)); })) return;
  create_directories(state / "configurations");
  Config config = withStoredConditions(setup, state / "conditions");
  // What served this node would only hinder a rerun elsewhere.
  config.service = {};
  config.engine = {.keepHits = config.engine.keepHits};
  for (config.menu.column = 0; config.menu.column < setup.ids.size(); ++config.menu.column) {
    writeWhole(fileOf(setup.ids[config.menu.column]), toYaml(config));
  }
}

}  // namespace

fs::path stateFolder(const ServiceSettings& settings) {
  if (!settings.stateFolder.empty()) return absolute(fs::path(settings.stateFolder));
  // NOLINTBEGIN(concurrency-mt-unsafe): the environment changes only before the first engine starts
  if (const char* list = std::getenv("STATE_DIRECTORY")) return std::string(list, std::strcspn(list, ":"));
  const char* home = std::getenv("HOME");
  // NOLINTEND(concurrency-mt-unsafe)
  return absolute(fs::path(home != nullptr ? home : ".")) / ".local/state/hairtrigger";
}

void archive(const Setup& setup) {
  try {
    store(setup);
  } catch (const std::exception& error) {
    logError(fmt::format("configuration {:016x} is not stored in state.folder: {}", setup.id(), error.what()));
  }
}

}  // namespace hairtrigger
