#include "daemon/monitor/occupancy.hpp"

#include <utility>

namespace hairtrigger::monitor {
namespace {

constexpr uint32_t kEnoughEvents = 10;
constexpr uint32_t kModuleMargin = 100;  // hits; one jet can leave dozens
constexpr uint32_t kCrystalMargin = 15;

template <class T>
size_t hashOf(const std::vector<T>& column) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(column.data()), column.size() * sizeof(T)});
}

}  // namespace

Occupancy::Occupancy(std::shared_ptr<const Detector> detector, uint32_t events)
    : detector_(std::move(detector)),
      events_(events),
      modules_(moduleRings(detector_->pixel)),
      crystals_(crystalRings(detector_->ecal)),
      energeticFrom_(ecal::kCells),
      older_(detector_->pixel.modules.size()),
      younger_(older_) {
  for (const uint32_t cell : detector_->ecal.cells) energeticFrom_[cell] = kEnergeticEt / ecal::placeOf(cell).sinTheta;
  judge();
}

void Occupancy::add(const Sample& sample) {
  if (younger_.samples == events_ / 2) older_ = std::exchange(younger_, Window(older_.moduleHits.size()));
  const size_t fingerprint = hashOf(sample.hits.x) ^ hashOf(sample.crystals.energy);
  for (Window* window : {&older_, &younger_}) {
    ++window->samples;
    if (window->seen.insert(fingerprint).second) fill(*window, sample);
  }
}

void Occupancy::fill(Window& window, const Sample& sample) const {
  if (!sample.hits.module.empty()) ++window.pixelEvents;
  for (const uint16_t module : sample.hits.module) {
    if (module < window.moduleHits.size()) ++window.moduleHits[module];  // it may be from before a reload
  }
  if (!sample.crystals.detid.empty()) ++window.ecalEvents;
  for (size_t i = 0; i < sample.crystals.detid.size(); ++i) {
    const uint32_t cell = ecal::cellOf(sample.crystals.detid[i]);
    ++window.crystalHits.at(cell);
    const bool badFrame = (sample.crystals.flags[i] & ecal::kBadFrame) != 0;  // its energy is its neighbours'
    if (badFrame || sample.crystals.energy[i] > energeticFrom_[cell]) ++window.energeticHits[cell];
  }
  for (const float z : sample.vertices.z) {
    const float bin = (z + kVertexReach) * (kVertexBins / (2 * kVertexReach));
    if (bin >= 0 && bin < kVertexBins) ++window.vertices[static_cast<size_t>(bin)];
  }
}

void Occupancy::judge() {
  const auto verdicts = [](const Rings& rings, const std::vector<uint32_t>& counts, uint32_t events, uint32_t margin) {
    return events >= kEnoughEvents ? rings.judge(counts, margin) : rings.judge(std::vector<uint32_t>(counts.size()), 0);
  };
  moduleVerdicts_ = verdicts(modules_, older_.moduleHits, older_.pixelEvents, kModuleMargin);
  crystalVerdicts_ = verdicts(crystals_, older_.crystalHits, older_.ecalEvents, kCrystalMargin);
  // Without zero suppression every crystal has a hit, and only its energy gives it away.
  const auto energetic = verdicts(crystals_, older_.energeticHits, older_.ecalEvents, kCrystalMargin);
  for (size_t cell = 0; cell < energetic.size(); ++cell) {
    if (energetic[cell] == Verdict::hot) crystalVerdicts_[cell] = Verdict::hot;
  }
}

}  // namespace hairtrigger::monitor
