#include "protocol/csv_input.hpp"

#include <fmt/format.h>

#include <set>

#include "protocol/csv_table.hpp"

namespace hairtrigger {
namespace {

/// A column of the file, and its values in the event being read.
template <class T>
struct Parsed {
  std::optional<size_t> index;
  std::vector<T> values;
};

class CsvReader final : public Reader {
 public:
  CsvReader(const std::filesystem::path& file, const DamageHandler& onDamage)
      : Reader(file, onDamage), table_(stream(), file.string(), "module"), eventColumn_(table_.find("event")) {
    holdsDigis_ = table_.find("adc") && !table_.find("x_local");
    forEachParsed([&](std::string_view name, auto& column) {
      column.index = table_.find(name);
      if (!column.index && !mayBeMissing(name)) table_.fail(fmt::format("the header lacks the column '{}'", name));
    });
    haveRow_ = table_.nextRow();
  }

  std::optional<Record> next() override {
    while (haveRow_) {
      const uint64_t number = eventNumber();
      readRows(number);
      EventView event;
      const auto view = [](const char*, auto& to, const auto& from) { to = from.values; };
      forEachColumn(view, event.digis, digis_);
      forEachColumn(view, event.hits, hits_);
      if (!hits_.x.index) event.hits.x = event.hits.y = event.hits.z = {};
      if (auto record = checked(encode({.id = {.event = number}}, event), fmt::format("event {}", number))) {
        return record;
      }
    }
    return std::nullopt;
  }

 private:
  template <class Visit>
  void forEachParsed(Visit visit) {
    holdsDigis_ ? forEachColumn(visit, digis_) : forEachColumn(visit, hits_);
  }

  [[nodiscard]] bool mayBeMissing(std::string_view name) const {
    if (name == "x" || name == "y" || name == "z") return !table_.find("x") && !table_.find("y") && !table_.find("z");
    return name == "charge" || name == "size_x" || name == "size_y";
  }

  [[nodiscard]] uint64_t eventNumber() const { return eventColumn_ ? table_.number<uint64_t>(*eventColumn_) : 0; }

  void readRows(uint64_t number) {
    if (!seen_.insert(number).second) {
      table_.fail(fmt::format("event {} comes again after other events; sort the rows by event", number));
    }
    forEachParsed([](const char*, auto& column) { column.values.clear(); });
    for (size_t bytes = 0; haveRow_ && eventNumber() == number; haveRow_ = table_.nextRow()) {
      forEachParsed([&]<class T>(const char*, Parsed<T>& column) {
        column.values.push_back(column.index ? table_.number<T>(*column.index) : T{});
        bytes += sizeof(T);
      });
      if (bytes > kMaxMessageBytes) table_.fail(fmt::format("event {} is larger than a message can be", number));
    }
  }

  CsvTable table_;
  std::optional<size_t> eventColumn_;
  bool holdsDigis_ = false;
  bool haveRow_ = false;
  DigiColumns<Parsed> digis_;
  HitColumns<Parsed> hits_;
  std::set<uint64_t> seen_;
};

}  // namespace

std::unique_ptr<Reader> openCsv(const std::filesystem::path& path, const DamageHandler& onDamage) {
  return std::make_unique<CsvReader>(path, onDamage);
}

}  // namespace hairtrigger
