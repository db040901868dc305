#include "config/detector/patatrack_conditions.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "config/config.hpp"
#include "config/detector/modules.hpp"
#include "config/detector/phase1.hpp"
#include "config/read_file.hpp"

namespace hairtrigger {
namespace {

constexpr size_t kMaxFileBytes = size_t{64} << 20;
constexpr uint32_t kCablingSlots = 150 * kChipsPerFed;  // slot 0 is unused, so the last FED does not fit

/// A little-endian file, read from front to back.
class BinaryFile {
 public:
  explicit BinaryFile(const std::filesystem::path& path)
      : name_(path.string()), bytes_(readFile(path, kMaxFileBytes)) {}

  template <class... Args>
  void require(bool holds, fmt::format_string<const Args&...> fault, const Args&... args) const {
    if (!holds) throw ConfigError(fmt::format("{}: {}", name_, fmt::format(fault, args...)));
  }

  /// Returns what it passed.
  const char* skip(size_t size) {
    require(size <= bytes_.size() - next_, "cut short: needs {} bytes, has {}", next_ + size, bytes_.size());
    return bytes_.data() + std::exchange(next_, next_ + size);
  }

  template <class T>
  T read() {
    T value;
    std::memcpy(&value, skip(sizeof(T)), sizeof(T));
    return value;
  }

  template <class T>
  T read(std::string_view what, T min, T max) {
    const T value = read<T>();
    require(value >= min && value <= max, "the {} at byte {} is {}, outside {} to {}", what, next_ - sizeof(T), value,
            min, max);
    return value;
  }

  template <class T>
  std::vector<T> readMany(size_t count) {
    const char* first = skip(count * sizeof(T));
    std::vector<T> values(count);
    std::copy_n(first, count * sizeof(T), reinterpret_cast<char*>(values.data()));
    return values;
  }

  float readLength(std::string_view what) { return read(what, -kMaxLength, kMaxLength); }

  Point readPoint(std::string_view what) { return {readLength(what), readLength(what), readLength(what)}; }

  /// Checks that nothing is left, and adds the contents to a hash.
  void finish(uint64_t& hash) const {
    require(next_ == bytes_.size(), "too long: needs {} bytes, has {}", next_, bytes_.size());
    hash = XXH3_64bits_withSeed(bytes_.data(), bytes_.size(), hash);
  }

 private:
  std::string name_, bytes_;
  size_t next_ = 0;
};

/// Later files are checked against earlier ones.
class Loader {
 public:
  explicit Loader(const std::filesystem::path& folder) {
    const auto [geometry, feds, cabling, gains, beamSpot] = kPatatrackFiles;
    readGeometry(BinaryFile(folder / geometry));
    readFeds(BinaryFile(folder / feds));
    readCabling(BinaryFile(folder / cabling));
    readGains(BinaryFile(folder / gains));
    readBeamSpot(BinaryFile(folder / beamSpot));
    detector_.id = fmt::format("cms-{:016x}", hash_);
  }

  PixelDetector take() { return std::move(detector_); }

 private:
  struct Identity {
    bool barrel;
    uint32_t detectorId;

    /// Bits 2 to 11 of a barrel id count the modules along z from 1.
    [[nodiscard]] bool inBarrelAtPlusZ() const { return barrel && (detectorId >> 2 & 0x3FF) > 4; }
  };

  void readGeometry(BinaryFile file) {
    constexpr uint32_t kModules = 1856;
    constexpr size_t kLadderMeansBytes = (6 * 148 + 2) * sizeof(float);
    const float barrelThickness = file.read("barrel thickness", kMinLength, 1.F);
    const float diskThickness = file.read("disk thickness", kMinLength, 1.F);
    SensorType sensor = phase1::sensor();
    sensor.x.pitch = file.read("pitch", kMinLength, 1.F);
    sensor.y.pitch = file.read("pitch", kMinLength, 1.F);
    const auto [blank, chips] = blankModule(detector_, sensor);
    detector_.chipGrids.assign(kModules, chips);
    detector_.modules.assign(file.read("module count", kModules, kModules), blank);
    for (Module& module : detector_.modules) {
      readModule(file, module);
      module.thickness = identities_.back().barrel ? barrelThickness : diskThickness;
    }
    file.skip(kLadderMeansBytes);
    readLayers(file);
    file.skip(kModules / 16);  // the layers again, by blocks of modules
    file.finish(hash_);
  }

  void readModule(BinaryFile& file, Module& module) {
    const size_t index = identities_.size();
    const bool barrel = file.read<uint8_t>("barrel flag", 0, 1) != 0;
    file.skip(7);  // side, layer, index and padding
    identities_.push_back({barrel, file.read<uint32_t>()});
    const std::array axes{&module.x, &module.y};
    for (ModuleAxis* axis : axes) axis->lorentzShift = file.read("Lorentz shift", -1.F, 1.F);
    for (ModuleAxis* axis : axes) axis->lorentzWidth = file.read("Lorentz width", -1.F, 1.F);
    for (ModuleAxis* axis : axes) axis->origin = file.readLength("origin");
    module.originZ = file.readLength("origin");
    for (ModuleAxis* axis : axes) {
      for (float& sigma : axis->sigma) sigma = file.read("hit error", kMinLength, 1.F);
    }
    module.centre = file.readPoint("module centre");
    for (Point* axis : {&module.ex, &module.ey, &module.ez}) *axis = file.readPoint("module axis");
    file.require(isOrthonormal(module), "the axes of module {} are not orthonormal", index);
    file.require(std::abs(module.originZ) >= kMinLength, "module {} is edge-on to the origin", index);
  }

  void readLayers(BinaryFile& file) {
    constexpr uint8_t kLayers = 10;
    const auto modules = static_cast<uint32_t>(detector_.modules.size());
    uint32_t module = file.read("first module", 0U, 0U);
    for (uint8_t layer = 0; layer < kLayers; ++layer) {
      const uint32_t end = file.read("end of a layer", layer == kLayers - 1 ? modules : module + 1, modules);
      file.require(module < end, "layer {} has no modules", layer);
      const bool barrel = identities_[module].barrel;
      detector_.layers.push_back({barrel});
      for (; module < end; ++module) {
        file.require(identities_[module].barrel == barrel, "layer {} mixes barrel and disk modules", layer);
        detector_.modules[module].layer = layer;
        detector_.chipGrids[module].turned = layer == 0 || identities_[module].inBarrelAtPlusZ();
      }
    }
  }

  void readFeds(BinaryFile file) {
    constexpr uint32_t kMostFeds = kCablingSlots / kChipsPerFed - 1;
    std::vector<uint32_t>& feds = detector_.feds;
    for (uint32_t left = file.read("FED count", 1U, kMostFeds); left > 0; --left) {
      const uint32_t fed = file.read("FED id", phase1::kFirstFed, phase1::kFirstFed + kMostFeds - 1);
      file.require(std::ranges::count(feds, fed) == 0, "FED {} is listed twice", fed);
      feds.push_back(fed);
    }
    file.finish(hash_);
  }

  void readCabling(BinaryFile file) {
    constexpr uint32_t kUncabled = 9999;
    file.skip(3 * sizeof(uint32_t) * kCablingSlots);  // FED, link and chip on link, which the slot number implies
    const auto detectorIds = file.readMany<uint32_t>(kCablingSlots);
    const auto chipNumbers = file.readMany<uint32_t>(kCablingSlots);
    const auto modules = file.readMany<uint32_t>(kCablingSlots);
    const auto bad = file.readMany<uint8_t>(kCablingSlots);
    file.skip(128);  // the last filled slot, and padding
    const auto skipped = file.readMany<uint8_t>(file.read("slot count", kCablingSlots, kCablingSlots));
    file.finish(hash_);

    struct Cables {
      uint32_t fed = 0, chips = 0;
    };
    std::vector<Cables> cables(detector_.modules.size());
    for (const uint32_t fed : detector_.feds) {
      const uint32_t first = (fed - phase1::kFirstFed) * kChipsPerFed + 1;
      for (uint32_t slot = first; slot < first + kChipsPerFed; ++slot) {
        Chip& chip = detector_.chips.emplace_back();
        if (detectorIds[slot] == 0 || detectorIds[slot] == kUncabled) continue;
        const uint32_t module = modules[slot], number = chipNumbers[slot];
        file.require(module < cables.size() && number < phase1::kChipsPerModule,
                     "slot {} names chip {} of module {}, which does not exist", slot, number, module);
        file.require(detectorIds[slot] == identities_[module].detectorId,
                     "slot {} gives module {} another detector id than cpefast.bin does", slot, module);
        Cables& seen = cables[module];
        file.require(seen.chips == 0 || seen.fed == fed, "module {} is on two FEDs", module);
        file.require((seen.chips >> number & 1) == 0, "chip {} of module {} is cabled twice", number, module);
        seen = {fed, seen.chips | 1U << number};
        chip = chipOf(detector_, module, number, phase1::formatOf(detector_.modules[module]));
        if (bad[slot] != 0 || skipped[slot] != 0) chip.format = Chip::Format::masked;
      }
    }
  }

  void readGains(BinaryFile file) {
    constexpr size_t kRanges = 2000;
    constexpr float kMaxScale = 1e4F;
    struct ByteRange {
      uint32_t begin, end, columns;
    };
    file.skip(8);  // a pointer, as it was in memory
    const auto ranges = file.readMany<ByteRange>(kRanges);
    GainScale& scale = detector_.gainScale;
    scale.pedestalMin = file.read("lowest pedestal", -kMaxScale, kMaxScale);
    file.read("highest pedestal", scale.pedestalMin, kMaxScale);
    scale.gainMin = file.read("lowest gain", 0.F, kMaxScale);
    file.read("highest gain", scale.gainMin, kMaxScale);
    scale.pedestalStep = file.read("pedestal step", 0.F, kMaxScale);
    scale.gainStep = file.read("gain step", 0.F, kMaxScale);
    scale.rowsPerBlock = file.read<uint32_t>("number of rows in a block", 1, phase1::kRows);
    file.read("code count", 1U, 256U);
    scale.deadCode = file.read("dead code", 0U, 255U);
    scale.noisyCode = file.read("noisy code", 0U, 255U);
    detector_.gains = file.readMany<GainCodes>(file.read<uint32_t>() / sizeof(GainCodes));
    file.finish(hash_);

    const auto blocks = static_cast<uint16_t>(gainBlocks(detector_, detector_.modules.front()));
    const size_t bytes = sizeof(GainCodes) * blocks * phase1::kColumns;
    for (size_t index = 0; index < detector_.modules.size(); ++index) {
      const auto [begin, end, columns] = ranges[index];
      file.require(columns == phase1::kColumns && begin % sizeof(GainCodes) == 0 && begin + bytes == end &&
                       end / sizeof(GainCodes) <= detector_.gains.size(),
                   "the gains of module {} (bytes {} to {}, {} columns) do not fit it or the table", index, begin, end,
                   columns);
      detector_.modules[index].firstGain = begin / sizeof(GainCodes);
      detector_.modules[index].gainsPerColumn = blocks;
    }
  }

  void readBeamSpot(BinaryFile file) {
    constexpr float kMaxOffAxis = BeamSpot::kMaxOffAxis, kMaxAlongAxis = BeamSpot::kMaxAlongAxis;
    detector_.beamSpot = {file.read("beam's x", -kMaxOffAxis, kMaxOffAxis),
                          file.read("beam's y", -kMaxOffAxis, kMaxOffAxis),
                          file.read("beam's z", -kMaxAlongAxis, kMaxAlongAxis)};
    file.skip(8 * sizeof(float));  // widths, slopes and optics
    file.finish(hash_);
  }

  PixelDetector detector_;
  std::vector<Identity> identities_;
  uint64_t hash_ = 0;
};

}  // namespace

PixelDetector loadPatatrackConditions(const std::filesystem::path& folder) { return Loader(folder).take(); }

}  // namespace hairtrigger
