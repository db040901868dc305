#include "tests/fuzz/bench.hpp"

#include <cmath>

#include "config/keys.hpp"
#include "kernels/trigger/beam_spot.hpp"
#include "protocol/csv_output.hpp"
#include "protocol/input.hpp"
#include "simulation/simulator.hpp"
#include "tests/fuzz/target.hpp"

namespace hairtrigger::fuzz {
namespace {

simulation::RawData withoutEmptyFragments(const simulation::RawData& all) {
  constexpr uint32_t kHeaderAndTrailer = 4;
  simulation::RawData kept;
  auto word = all.words.begin();
  for (size_t i = 0; i < all.fed.size(); word += all.size[i++]) {
    if (all.size[i] <= kHeaderAndTrailer) continue;
    kept.fed.push_back(all.fed[i]);
    kept.size.push_back(all.size[i]);
    kept.words.insert(kept.words.end(), word, word + all.size[i]);
  }
  return kept;
}

simulation::EcalDigis withoutNoise(const simulation::EcalDigis& all) {
  constexpr int kLeastRise = 15;
  simulation::EcalDigis kept;
  for (size_t i = 0; i < all.detid.size(); ++i) {
    const auto samples = std::span(all.samples).subspan(i * ecal::kSamples, ecal::kSamples);
    if (samples[ecal::kPeakSample] < samples[0] + kLeastRise) continue;
    kept.detid.push_back(all.detid[i]);
    kept.samples.insert(kept.samples.end(), samples.begin(), samples.end());
  }
  return kept;
}

Buffer encodeAgain(const Message& message) {
  return std::visit(Overloaded{[&](const SectionSummary& summary) { return encode(summary); },
                               [&](const auto& body) { return encode(message.envelope, body); }},
                    message.body);
}

void checkRows(std::string_view text) {
  const auto commasOfRow = [&] {
    const std::string_view row = text.substr(0, text.find('\n'));
    text.remove_prefix(row.size() + 1);
    check(row.find_first_of("\"\r=@") == std::string_view::npos);
    return std::ranges::count(row, ',');
  };
  for (const auto first = text.empty() ? 0 : commasOfRow(); !text.empty();) check(commasOfRow() == first);
}

}  // namespace

Bench::Bench(const Config& config, const Detector& detector)
    : engine_(makeEngine(detector, config.physics, {.backend = Backend::cpu, .threads = 1, .keepHits = true})),
      trigger_(config.menu, config.physics),
      column_(config.menu.column) {}

Buffer Bench::process(const Envelope& envelope, const EventView& event) {
  Buffer message;
  Stream& stream = *engine_->streams().front();
  stream.launch({&event, 1});
  stream.collect([&](const ResultView& view) {
    const auto& [decision, derived] = trigger_.decide(envelope.id, envelope.l1Bits, view, column_);
    trigger::BeamSpotSums().add(view);
    message = encode(envelope, {.view = view, .decision = decision, .derived = derived, .input = event});
  });
  return message;
}

const Config& usualConfig() {
  static const Config config = loadConfig({HAIRTRIGGER_SOURCE_DIR "/config/menu.yaml"}, {});
  return config;
}

const Detector& usualDetector() {
  static const Detector detector = loadDetector(usualConfig());
  return detector;
}

Bench& usualBench() {
  static Bench bench(usualConfig(), usualDetector());
  return bench;
}

simulation::Event smallEvent(const Detector& detector, const Settings& settings, uint64_t seed) {
  std::vector<simulation::Particle> particles{
      {.position = {}, .momentum = {30, 25, 10}, .charge = -1, .mass = simulation::kElectronMass},
      {.position = {}, .momentum = {-50, -30, 120}, .mass = 0}};
  for (int i = 0; i < 6; ++i) {
    const auto phi = static_cast<float>(seed) + 0.1F * static_cast<float>(i);
    particles.push_back({.position = {},
                         .momentum = {6 * std::cos(phi), 6 * std::sin(phi), static_cast<float>(i * i) - 2},
                         .charge = i % 2 == 0 ? 1 : -1});
  }
  simulation::Event event = simulation::Simulator(detector, settings, {.seed = seed, .pileup = 0}).event(0, particles);
  event.raw = withoutEmptyFragments(event.raw);
  event.ecal = withoutNoise(event.ecal);
  return event;
}

std::vector<Buffer> sampleMessages() {
  const simulation::Event event = smallEvent(usualDetector(), usualConfig().physics);
  const std::array<uint32_t, 1> l1Bits{5};
  const Envelope envelope{.id = {1, 2, 3}, .bunchCrossing = 4, .l1Bits = l1Bits, .detector = usualDetector().pixel.id};
  const Message whole = accepted(usualBench().process(envelope, event.rawView()));
  Result result = std::get<Result>(whole.body);
  check(!result.view.vertices.z.empty() && !result.derived.photons.et.empty() && result.decision.any());
  result.stream = "physics";
  EventView digis = event.digiView(), local{{}, {}, result.view.hits};
  digis.ecal = {};
  local.hits.x = local.hits.y = local.hits.z = {};
  const SectionSummary summary{.run = 1,
                               .received = 3,
                               .configurations = {{7, "nominal", 3, {{"A", 1, 2, 2}, {"B", 10, 3, 0}}}},
                               .streams = {{"physics", 2, 0}}};
  return {encode(envelope, {event.rawView().raw, {}, {}}),
          encode(envelope, digis),
          encode(envelope, local),
          encode(envelope, {{}, {}, result.view.hits, event.ecalView().ecal}),
          encode(envelope, event.ecalView()),
          whole.buffer,
          encode(envelope, withContent(result, {.hits = false}, {})),
          encode(envelope, withContent(result, trigger::kDecisionOnly, {})),
          encode(summary)};
}

Message accepted(const Buffer& buffer) { return std::get<Message>(decode(buffer)); }

void checkMessage(const Message& message) {
  const Buffer again = encodeAgain(message);
  check(std::ranges::equal(again.bytes, encodeAgain(accepted(again)).bytes));
  if (const auto* result = std::get_if<Result>(&message.body)) {
    for (const std::string& rows : formatCsv(message.envelope, *result, CsvLayout::withMenu).text) checkRows(rows);
  }
}

std::vector<Message> readAll(const std::string& file, uint64_t shard, uint64_t shards) {
  const auto checkNamed = [&](const std::string& fault) { check(fault.starts_with(file)); };
  std::vector<Message> messages;
  try {
    const auto reader = openInput(file, checkNamed);
    reader->takeShard(shard, shards);
    while (auto record = reader->next()) messages.push_back(std::move(record->message));
  } catch (const std::runtime_error& error) {
    checkNamed(error.what());
    return {};
  }
  return messages;
}

}  // namespace hairtrigger::fuzz
