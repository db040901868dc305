// Reads the sections `menu`, `prescales` and `streams`, whose keys the user names.
#pragma once

#include <set>

#include "config/config.hpp"
#include "config/menu/requirement.hpp"

namespace hairtrigger {

class MenuReader {
 public:
  /// For the next file or override, which may change what the earlier ones gave. They refer to this reader.
  OpenSections sections();

  /// Checks all that was read, and fills in the paths, the columns, the streams and the warnings.
  void finish(Config& config) const;

 private:
  struct PathDraft {
    std::string name;
    Entries own{};  ///< `prescale` and `l1_seeds`
    Entries byColumn{};
    std::vector<RequirementDraft> requirements{};
  };

  struct StreamDraft {
    std::string name;
    Place place;
    Entries own{};
  };

  std::vector<Entry> keysGiven(const std::string& section, const Entry& entry, View<std::string_view> known);
  void readMenu(const Entry& section);
  void readPathKey(PathDraft& path, const Entry& entry);
  void readPrescales(const Entry& section);
  void readStreams(const Entry& section);

  void finishColumns(trigger::Menu& menu) const;
  static std::vector<uint32_t> prescalesOf(const PathDraft& path, const std::vector<std::string>& columns);
  [[nodiscard]] StreamSettings finishStream(const StreamDraft& draft, const std::vector<std::string>& paths) const;

  std::vector<PathDraft> paths_;
  std::vector<StreamDraft> streams_;
  Entries prescales_;
  std::set<std::string> given_;  ///< by the present source
  size_t keys_ = 0;
};

}  // namespace hairtrigger
