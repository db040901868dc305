#include "protocol/csv_input.hpp"

#include <fmt/format.h>

#include <set>

#include "kernels/pixel/detector.hpp"
#include "protocol/csv_table.hpp"

namespace hairtrigger {
namespace {

/// A column of the file, and its values in the event being read.
template <class T>
struct Parsed {
  std::optional<size_t> index;
  std::vector<T> values;
};

/// Collects the rows of an event.
class Columns {
 public:
  virtual ~Columns() = default;

  /// Whether it copes with a row that has too few or too many fields.
  [[nodiscard]] virtual bool takesRaggedRows() const = 0;
  virtual void clear() = 0;

  /// Returns the bytes that the row adds.
  virtual size_t addRow(const CsvTable& table) = 0;
  virtual EventView view() = 0;
};

class PixelColumns final : public Columns {
 public:
  explicit PixelColumns(const CsvTable& table)
      : holdsDigis_(table.find("adc") && !table.find("x_local") && !byLayer(table)),
        layerColumn_(byLayer(table) ? table.find("layer") : std::nullopt) {
    forEachParsed([&](std::string_view name, auto& column) {
      column.index = mayBeMissing(table, name) ? table.find(name) : table.require(name);
    });
  }

  [[nodiscard]] bool takesRaggedRows() const override { return false; }

  void clear() override {
    forEachParsed([](const char*, auto& column) { column.values.clear(); });
  }

  size_t addRow(const CsvTable& table) override {
    size_t bytes = 0;
    forEachParsed([&]<class T>(const char*, Parsed<T>& column) {
      column.values.push_back(column.index ? table.number<T>(*column.index) : T{});
      bytes += sizeof(T);
    });
    if (layerColumn_) {
      const auto layer = table.number<uint32_t>(*layerColumn_);
      if (layer >= kMaxLayers) table.fail(fmt::format("layer is {}, not from 0 to {}", layer, kMaxLayers - 1));
      hits_.module.values.back() = static_cast<uint16_t>(kByLayer + layer);
    }
    return bytes;
  }

  EventView view() override {
    EventView event;
    const auto view = [](const char*, auto& to, const auto& from) { to = from.values; };
    forEachColumn(view, event.digis, digis_);
    forEachColumn(view, event.hits, hits_);
    if (!hits_.x.index) event.hits.x = event.hits.y = event.hits.z = {};
    return event;
  }

 private:
  template <class Visit>
  void forEachParsed(Visit visit) {
    holdsDigis_ ? forEachColumn(visit, digis_) : forEachColumn(visit, hits_);
  }

  /// Hits may be given by their layer and place, with no module.
  static bool byLayer(const CsvTable& table) {
    return table.find("layer") &&
           (!table.find("module") || (table.find("x") && !table.find("x_local") && !table.find("row")));
  }

  [[nodiscard]] bool mayBeMissing(const CsvTable& table, std::string_view name) const {
    if (name == "x" || name == "y" || name == "z")
      return !layerColumn_ && !table.find("x") && !table.find("y") && !table.find("z");
    if (name == "module" || name == "x_local" || name == "y_local") return layerColumn_.has_value();
    return name == "charge" || name.starts_with("size_") || name.starts_with("var_");
  }

  bool holdsDigis_;
  std::optional<size_t> layerColumn_;
  DigiColumns<Parsed> digis_;
  HitColumns<Parsed> hits_;
};

/// A channel's samples are those of w0, w1, ... that are filled. The engine drops it unless it has ten.
class EcalColumns final : public Columns {
 public:
  explicit EcalColumns(const CsvTable& table) : detidColumn_(table.require("detid")) {
    for (size_t i = 0; i < UINT8_MAX; ++i) {
      const std::string name = fmt::format("w{}", i);
      if (i >= ecal::kSamples && !table.find(name)) break;
      sampleColumns_.push_back(table.require(name));
    }
  }

  [[nodiscard]] bool takesRaggedRows() const override { return true; }

  void clear() override {
    detid_.clear();
    samples_.clear();
    sampleCount_.clear();
  }

  size_t addRow(const CsvTable& table) override {
    const size_t before = samples_.size();
    detid_.push_back(table.number<uint32_t>(detidColumn_));
    const bool aligned = table.rowFitsHeader();  // else nothing says which fields are samples
    for (const size_t column : sampleColumns_) {
      if (aligned && !table.text(column).empty()) samples_.push_back(table.number<uint16_t>(column));
    }
    sampleCount_.push_back(static_cast<uint8_t>(samples_.size() - before));
    return sizeof(uint32_t) + sizeof(uint8_t) + sampleCount_.back() * sizeof(uint16_t);
  }

  EventView view() override {
    const bool usual = std::ranges::count(sampleCount_, ecal::kSamples) == std::ssize(detid_);
    return {{}, {}, {}, {detid_, samples_, usual ? View<uint8_t>() : sampleCount_}};
  }

 private:
  size_t detidColumn_;
  std::vector<size_t> sampleColumns_;
  std::vector<uint32_t> detid_;
  std::vector<uint16_t> samples_;
  std::vector<uint8_t> sampleCount_;
};

std::unique_ptr<Columns> columnsFor(const CsvTable& table) {
  if ((table.find("module") || table.find("layer")) && !table.find("w0")) return std::make_unique<PixelColumns>(table);
  return std::make_unique<EcalColumns>(table);
}

/// The column that is named by a stem, perhaps with a word for number, as in `evt_id` or `RunNumber`.
std::optional<size_t> findNumber(const CsvTable& table, std::initializer_list<std::string_view> stems) {
  std::vector<std::string> names;
  for (const std::string_view stem : stems) {
    names.emplace_back(stem);
    for (const char* word : {"id", "number", "num", "no", "nr", "index"}) {
      for (const char* gap : {"", "_", "-"}) names.push_back(fmt::format("{}{}{}", stem, gap, word));
    }
  }
  return table.findAny(names);
}

/// Without one all rows are one event, so a column that might be it is not passed over.
std::optional<size_t> findEvent(const CsvTable& table) {
  if (const auto column = findNumber(table, {"event", "evt", "ev", "ievent", "ievt", "entry"})) return column;
  for (const std::string& name : table.header()) {
    if (name.find("event") == std::string::npos && name.find("evt") == std::string::npos) continue;
    table.fail(fmt::format("if '{}' numbers the events, name it 'event'; if not, add a column 'event'", name));
  }
  return std::nullopt;
}

class CsvReader final : public Reader {
 public:
  CsvReader(const std::filesystem::path& file, const DamageHandler& onDamage)
      : Reader(file, onDamage),
        table_(stream(), file.string(), {"module", "layer", "detid"}, "not a recording or a raw.bin, nor"),
        runColumn_(findNumber(table_, {"run"})),
        sectionColumn_(findNumber(table_, {"lumi_section", "lumisection", "lumi", "ls", "lumi_block", "lumiblock",
                                           "luminosity_block", "luminosityblock"})),
        eventColumn_(findEvent(table_)),
        columns_(columnsFor(table_)),
        haveRow_(nextRow()) {}

  std::optional<Record> next() override {
    while (haveRow_) {
      const EventId id = rowId();
      if (!readWhole(id)) break;
      if (!nextIsInShard()) continue;
      if (auto record = checked(encode({.id = id}, columns_->view()), nameOf(id))) return record;
    }
    return std::nullopt;
  }

 private:
  bool nextRow() { return table_.nextRow(columns_->takesRaggedRows()); }

  template <class T>
  [[nodiscard]] T numberOrZero(std::optional<size_t> column) const {
    return column ? table_.number<T>(*column) : 0;
  }

  [[nodiscard]] EventId rowId() const {
    return {numberOrZero<uint32_t>(runColumn_), numberOrZero<uint32_t>(sectionColumn_),
            numberOrZero<uint64_t>(eventColumn_)};
  }

  /// A fault in a last line with no end is damage, so that the events before it are still used.
  bool readWhole(const EventId& id) {
    try {
      readRows(id);
      return true;
    } catch (const std::runtime_error& error) {
      if (!stream().eof()) throw;
      const std::string_view fault = std::string_view(error.what()).substr(path().native().size() + 1);
      reportDamage(fmt::format("line {}; the file seems cut short, so {} is left out", fault, nameOf(id)));
      return haveRow_ = false;
    }
  }

  void readRows(const EventId& id) {
    if (!seen_.insert(id).second) {
      table_.fail(
          fmt::format("{} comes again after other events; sort the rows by run, section and event", nameOf(id)));
    }
    columns_->clear();
    for (size_t bytes = 0; haveRow_ && rowId() == id; haveRow_ = nextRow()) {
      bytes += columns_->addRow(table_);
      if (bytes > kMaxMessageBytes) table_.fail(nameOf(id) + " is larger than a message can be");
    }
  }

  CsvTable table_;
  std::optional<size_t> runColumn_, sectionColumn_, eventColumn_;
  std::unique_ptr<Columns> columns_;
  bool haveRow_;
  std::set<EventId> seen_;
};

}  // namespace

std::unique_ptr<Reader> openCsv(const std::filesystem::path& path, const DamageHandler& onDamage) {
  return std::make_unique<CsvReader>(path, onDamage);
}

}  // namespace hairtrigger
