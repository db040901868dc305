// Metrics in Prometheus's text format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "monitoring/buckets.hpp"

namespace hairtrigger {

class Exposition {
 public:
  static constexpr std::string_view kContentType = "text/plain; version=0.0.4; charset=utf-8";

  /// Names and values. A value may be any text.
  using Labels = std::vector<std::pair<std::string_view, std::string_view>>;

  explicit Exposition(std::string_view prefix) : prefix_(prefix) {}

  /// These begin a metric, to which `add` gives series. A counter's name gains `_total`.
  Exposition& counter(std::string_view name, std::string_view help);
  Exposition& gauge(std::string_view name, std::string_view help);

  template <class Number>
  void add(Number value, const Labels& labels = {}) {
    write("", static_cast<double>(value), labels);
  }

  /// Begins a summary with no quantiles, to which `addSum` gives series. Its mean is the rise of its sum over that of
  /// its count.
  Exposition& summary(std::string_view name, std::string_view help);
  void addSum(double sum, double count, const Labels& labels = {});

  /// Bounds and sum are divided by `perUnit`.
  void histogram(std::string_view name, std::string_view help, const Buckets& buckets, double perUnit = 1);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  Exposition& begin(std::string_view name, std::string_view type, std::string_view help);
  void write(std::string_view suffix, double value, const Labels& labels);

  std::string prefix_, name_, text_;
};

}  // namespace hairtrigger
