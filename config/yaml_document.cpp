#include "config/yaml_document.hpp"

#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "config/yaml_entry.hpp"

namespace hairtrigger {
namespace {

/// Holds a document to the limits before any tree is built.
class Measure final : public YAML::EventHandler {
 public:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  explicit Measure(const Place& place) : place_(place) {}

  void OnDocumentStart(Mark /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(Mark mark, Anchor anchor) override { add(mark, anchored_[anchor] = {1, 0}); }
  void OnScalar(Mark mark, Text /*tag*/, Anchor anchor, Text text) override {
    add(mark, anchored_[anchor] = {1, text.size()});
  }
  void OnSequenceStart(Mark mark, Text /*tag*/, Anchor anchor, Style /*style*/) override { open(mark, anchor); }
  void OnMapStart(Mark mark, Text /*tag*/, Anchor anchor, Style /*style*/) override { open(mark, anchor); }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  void OnAlias(Mark mark, Anchor anchor) override {
    if (!anchored_.contains(anchor)) place_.at(mark).refuse("an alias cannot be inside what it stands for");
    add(mark, anchored_[anchor]);
  }

 private:
  struct Size {
    size_t nodes = 0, bytes = 0;
  };

  void add(Mark mark, Size size) {
    total_ = {total_.nodes + size.nodes, total_.bytes + size.bytes};
    if (total_.nodes <= kMaxYamlNodes && total_.bytes <= kMaxYamlBytes) return;
    place_.at(mark).refuse(fmt::format("more than {} keys and values, or {} MiB, counting what aliases repeat",
                                       kMaxYamlNodes, kMaxYamlBytes >> 20));
  }

  void open(Mark mark, Anchor anchor) {
    if (open_.size() == kMaxYamlDepth) place_.at(mark).refuse(fmt::format("nested more than {} deep", kMaxYamlDepth));
    open_.emplace_back(anchor, total_);
    add(mark, {1, 0});
  }

  void close() {
    const auto [anchor, before] = open_.back();
    anchored_[anchor] = {total_.nodes - before.nodes, total_.bytes - before.bytes};
    open_.pop_back();
  }

  const Place& place_;
  Size total_;
  std::vector<std::pair<Anchor, Size>> open_;  ///< each with the total before it
  std::map<Anchor, Size> anchored_;            ///< nodes without an anchor share one entry
};

/// yaml-cpp scans all of a line's flow collection before it reports any, at 250 bytes for each mark.
void refuseLongBacklog(std::string_view text, const Place& place) {
  constexpr std::string_view kMarks = "[]{},:?&*!'\"";
  constexpr ptrdiff_t kMaxMarks = 2 * kMaxYamlNodes;
  if (std::ranges::count_if(text, [&](char c) { return kMarks.find(c) != std::string_view::npos; }) > kMaxMarks) {
    place.refuse(fmt::format("more than {} of the marks {}", kMaxMarks, kMarks));
  }
}

/// What an editor does not show, and yaml-cpp's messages do not name.
const char* unseenCause(const std::string& text) {
  if (text.find("\n\t") != std::string::npos) return "; indent with spaces, not tabs";
  return text.find("\u00A0") != std::string::npos ? "; replace the no-break spaces with plain ones" : "";
}

}  // namespace

// YAML::Load would ignore a second document, and YAML::LoadAll never returns from a stray comma.
YAML::Node parseOneDocument(std::string text, const Place& place) {
  // yaml-cpp does not end a line, or a comment, at CR alone.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  refuseLongBacklog(text, place);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    Measure measure(place);
    if (parser.HandleNextDocument(measure) && parser.HandleNextDocument(measure)) {
      Place{place.source, false, 0, place.key}.refuse("expected one YAML document, got more text after it");
    }
    return YAML::Load(text);
  } catch (const YAML::Exception& error) {
    place.at(error.mark).refuse(error.msg + unseenCause(text));
  }
}

}  // namespace hairtrigger
