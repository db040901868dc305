#include "monitoring/exposition.hpp"

#include <utility>

#include <fmt/format.h>

#include "monitoring/text.hpp"

namespace hairtrigger {

Exposition& Exposition::counter(std::string_view name, std::string_view help) {
  return begin(fmt::format("{}_total", name), "counter", help);
}

Exposition& Exposition::gauge(std::string_view name, std::string_view help) { return begin(name, "gauge", help); }

Exposition& Exposition::summary(std::string_view name, std::string_view help) { return begin(name, "summary", help); }

void Exposition::addSum(double sum, double count, const Labels& labels) {
  write("_sum", sum, labels);
  write("_count", count, labels);
}

void Exposition::histogram(std::string_view name, std::string_view help, const Buckets& buckets, double perUnit) {
  begin(name, "histogram", help);
  const Buckets::Counts counts = buckets.counts();
  double entries = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    entries += static_cast<double>(counts[i]);
    const bool last = i == buckets.bounds().size();
    write("_bucket", entries,
          {{"le", last ? "+Inf" : fmt::to_string(static_cast<double>(buckets.bounds()[i]) / perUnit)}});
  }
  addSum(static_cast<double>(buckets.sum()) / perUnit, entries);
}

Exposition& Exposition::begin(std::string_view name, std::string_view type, std::string_view help) {
  name_ = fmt::format("{}_{}", prefix_, name);
  text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
  return *this;
}

void Exposition::write(std::string_view suffix, double value, const Labels& labels) {
  text_.append(name_).append(suffix);
  char separator = '{';
  for (const auto& [name, text] : labels) {
    text_ += fmt::format("{}{}=\"", std::exchange(separator, ','), name);
    for (const char letter : printable(text)) {
      if (letter == '\\' || letter == '"') text_ += '\\';
      text_ += letter;
    }
    text_ += '"';
  }
  text_ += fmt::format("{} {}\n", labels.empty() ? "" : "}", value);
}

}  // namespace hairtrigger
