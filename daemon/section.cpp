#include "daemon/section.hpp"

namespace hairtrigger {

uint32_t Section::column(const Setup& setup) {
  std::call_once(firstDecision_, [&] {
    if (past_.column.empty()) past_.column = setup.config.menu.columns[setup.config.menu.column];
  });
  return setup.columnNamed(past_.column);
}

void Section::countResult(size_t lane, const Setup& setup, uint32_t column, const Result& result) {
  Share& share = shares_.at(lane % shares_.size());
  const std::scoped_lock lock(share.mutex);
  SectionSummary::Configuration& counts = share.configurations[result.configuration];
  if (counts.events++ == 0) {
    counts.id = result.configuration;
    counts.column = setup.config.menu.columns[column];
    for (const trigger::Path& path : setup.config.menu.paths)
      counts.paths.push_back({path.name, path.prescales[column]});
  }
  trigger::forEachPath(result.decision.passedBits, [&](uint32_t path) { ++counts.paths[path].passed; });
  trigger::forEachPath(result.decision.acceptedBits, [&](uint32_t path) { ++counts.paths[path].accepted; });
  share.beam.add(result.view);
}

void Section::countDelivery(const std::string& stream, bool sent) {
  const std::scoped_lock lock(streamsInUse_);
  SectionSummary::Stream& counts = streams_[stream];
  ++(sent ? counts.sent : counts.lost);
}

std::vector<SectionSummary::Configuration> Section::configurations() const {
  std::vector<SectionSummary::Configuration> totals;
  for (const Share& share : shares_) {
    const std::scoped_lock lock(share.mutex);
    for (const auto& [id, counts] : share.configurations) {
      const auto total = std::ranges::find(totals, id, &SectionSummary::Configuration::id);
      if (total == totals.end()) {
        totals.push_back(counts);
        continue;
      }
      total->events += counts.events;
      for (size_t path = 0; path < counts.paths.size(); ++path) {
        total->paths[path].passed += counts.paths[path].passed;
        total->paths[path].accepted += counts.paths[path].accepted;
      }
    }
  }
  return totals;
}

SectionSummary Section::summary() const {
  SectionSummary summary{.run = id_.first,
                         .section = id_.second,
                         .part = past_.parts,
                         .received = received.value(),
                         .rejected = rejected.value(),
                         .incomplete = incomplete.value(),
                         .errors = errors.value(),
                         .configurations = configurations()};
  const std::scoped_lock lock(streamsInUse_);
  for (const auto& [name, counts] : streams_) summary.streams.push_back({name, counts.sent, counts.lost});
  trigger::BeamSpotSums beam;
  for (const Share& share : shares_) beam.merge(share.beam);
  summary.beamSpot = beam.fit();
  return summary;
}

}  // namespace hairtrigger
