#include "config/config.hpp"

#include <xxhash.h>

#include "config/detector/content_hash.hpp"
#include "config/key_text.hpp"
#include "config/menu/reader.hpp"
#include "config/menu/text.hpp"
#include "config/read_file.hpp"
#include "config/yaml_document.hpp"
#include "config/yaml_reader.hpp"

namespace hairtrigger {
namespace {

Keys reconstructionKeys(Settings& settings) {
  Keys keys = physicsKeys(settings);
  for (Key& key : ecalKeys(settings.ecal)) keys.push_back(std::move(key));
  return keys;
}

}  // namespace

Keys allKeys(Config& config) {
  Keys keys = serviceKeys(config);
  for (const Keys& more :
       {simulationKeys(config), detectorKeys(config), reconstructionKeys(config.physics), objectKeys(config)}) {
    keys.insert(keys.end(), more.begin(), more.end());
  }
  return keys;
}

Config loadConfig(const std::vector<std::string>& files, const std::vector<std::string>& overrides) {
  Config config;
  const Keys keys = allKeys(config);
  LayerPairs& pairs = config.physics.tracks.layerPairs;
  pairs.count = kNone;  // until some are given; the default depends on the detector
  MenuReader menu;
  for (const std::string& file : files) readYaml(keys, readFile(file, kMaxYamlBytes), file, menu.sections());
  for (const std::string& assignment : overrides) readOverride(keys, assignment, menu.sections());
  if (pairs.count == kNone) pairs = config.detector.empty() ? kPhase1LayerPairs : LayerPairs();
  menu.finish(config);
  checkService(config.service);
  return config;
}

std::string toYaml(const Config& config) {
  Config copy = config;  // keys need fields that they could write to
  return toBlockYaml(allKeys(copy)) + menuYaml(config.menu) + streamsYaml(config.streams, config.menu);
}

uint64_t reconstructionId(const Config& config, const Detector& detector) {
  Settings copy = config.physics;
  const std::string text = toFlowYaml(reconstructionKeys(copy)) + detector.pixel.id + detector.ecal.id;
  const View<uint32_t> dead = detector.ecal.dead;  // with the masked crystals
  const uint64_t conditions = XXH3_64bits_withSeed(dead.data(), dead.size_bytes(), contentHash(detector.pixel));
  return XXH3_64bits_withSeed(text.data(), text.size(), conditions);
}

uint64_t configurationId(const Config& config, const Detector& detector) {
  return configurationId(config, reconstructionId(config, detector));
}

uint64_t configurationId(const Config& config, uint64_t reconstruction) {
  if (config.menu.paths.empty()) return reconstruction;
  Config copy = config;
  const std::string text = toFlowYaml(objectKeys(copy)) + menuYaml(config.menu);
  return XXH3_64bits_withSeed(text.data(), text.size(), reconstruction);
}

}  // namespace hairtrigger
