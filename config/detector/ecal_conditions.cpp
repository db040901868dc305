#include "config/detector/ecal_conditions.hpp"

#include <fmt/format.h>

#include "config/config.hpp"
#include "config/detector/conditions_table.hpp"
#include "config/detector/content_hash.hpp"
#include "config/detector/nominal_ecal.hpp"
#include "kernels/ecal/factors.hpp"

namespace hairtrigger::ecal {
namespace {

constexpr uint32_t kParts = 2;
constexpr std::array<std::string_view, kParts> kPartNames{"EB", "EE"};

class File : public ConditionsTable {
 public:
  using ConditionsTable::ConditionsTable;

  /// Of the columns prefix0, prefix1, ...
  template <uint32_t Size>
  [[nodiscard]] Floats<Size> numbers(const std::string& prefix, float low, float high) {
    Floats<Size> values{};
    for (uint32_t i = 0; i < Size; ++i) values[i] = number(prefix + std::to_string(i), low, high);
    return values;
  }

  [[nodiscard]] uint32_t part() { return oneOf("subdet", kPartNames); }
};

/// Of the 10 x 10 block whose lower triangle is element(row, column), with `slack` added to its diagonal.
bool positiveDefinite(auto element, float slack) {
  Symmetric<float> matrix{};
  for (uint32_t i = 0; i < kSamples; ++i) {
    for (uint32_t j = 0; j <= i; ++j) matrix[triangle(i, j)] = element(i, j) + (i == j ? slack : 0);
  }
  return Factors<float>(matrix).positiveDefinite();
}

std::array<Gain, kGains> readGains(File& file) {
  const auto gain = [&](const std::string& name, float scale) {
    return Gain{file.number<float>("mean" + name, 0, kFullScale), file.number<float>("rms" + name, 0.01F, 1000), scale};
  };
  const auto scale6 = file.number<float>("gain12over6", 1, 10);
  return {gain("12", 1), gain("6", scale6), gain("1", scale6 * file.number<float>("gain6over1", 1, 30))};
}

Pulse readPulse(File& file) {
  const Pulse pulse = file.numbers<kPulseSamples>("t", -0.5F, 1.5F);
  const float peak = pulse[kPulsePeak];
  if (peak < 0.5F || peak < std::ranges::max(pulse)) file.fail("the pulse must peak at t2, near 1");
  if (std::max(pulse.front(), pulse.back()) > peak / 2) {
    file.fail("t0 and t11 must be below half of t2, or the fit cannot tell the crossings apart");
  }
  return pulse;
}

/// The twelve rows of a matrix come together and in order. Starts on the first, and ends on the last.
PulseCovariance readCovariance(File& file, auto readKey) {
  constexpr float kRounding = 1e-4F;  // of the largest variance
  const uint32_t key = readKey();
  std::array<Floats<kPulseSamples>, kPulseSamples> rows{};
  float largest = 1e-12F;
  for (uint32_t i = 0; i < kPulseSamples; ++i) {
    if ((i > 0 && !file.next()) || readKey() != key || file.number<uint32_t>("row", 0, kPulseSamples - 1) != i) {
      file.fail(fmt::format("row {} of the matrix must come here", i));
    }
    rows[i] = file.numbers<kPulseSamples>("c", -1, 1);
    largest = std::max(largest, rows[i][i]);
  }
  PulseCovariance covariance{};
  for (uint32_t i = 0; i < kPulseSamples; ++i) {
    for (uint32_t j = 0; j <= i; ++j) {
      if (abs(rows[i][j] - rows[j][i]) > kRounding * largest) file.fail("the matrix that ends here is not symmetric");
      covariance[triangle(i, j)] = rows[i][j];
    }
  }
  // A fit sees ten samples of a pulse at most, and CMS's matrices hold no more than that.
  for (uint32_t first = 0; first + kSamples <= kPulseSamples; ++first) {
    if (!positiveDefinite([&](uint32_t i, uint32_t j) { return rows[first + i][first + j]; }, kRounding * largest)) {
      file.fail("the matrix that ends here is not positive semi-definite over ten samples");
    }
  }
  return covariance;
}

/// Later files refine earlier ones. Those that name dead crystals come first, for the others to know them.
class Loader {
 public:
  explicit Loader(std::filesystem::path folder) : folder_(std::move(folder)) {
    if (!is_directory(folder_)) throw std::runtime_error(folder_.string() + " is not a folder of ECAL conditions");
    const std::array<Source, 5> basics{{{"ee_rows.csv", "iy", &Loader::readLayout},
                                        {"nominal.csv", "subdet", &Loader::readNominal},
                                        {"pulse_templates.csv", "subdet", &Loader::readPulses},
                                        {"pulse_covariances.csv", "subdet", &Loader::readCovariances},
                                        {"sample_correlations.csv", "subdet", &Loader::readCorrelations}}};
    const std::array<Source, 10> refinements{{{"dead_channels.csv", "detid", &Loader::readDead},
                                              {"channel_status.csv", "detid", &Loader::readStatus},
                                              {"intercalibration.csv", "detid", &Loader::readFactors},
                                              {"laser_corrections.csv", "detid", &Loader::readFactors},
                                              {"pedestals_simulated.csv", "slot", &Loader::readSlots},
                                              {"pedestals.csv", "detid", &Loader::readPedestals},
                                              {"crystal_templates.csv", "detid", &Loader::readCrystalPulses},
                                              {"crystal_covariances.csv", "detid", &Loader::readCrystalCovariances},
                                              {"time_constants.csv", "detid", &Loader::readTimeConstants},
                                              {"positions.csv", "detid", &Loader::readPositions}}};
    const auto present = [&](const Source& source) { return exists(symlink_status(folder_ / source.name)); };
    if (std::ranges::any_of(basics, present) || std::ranges::none_of(refinements, present)) {
      for (const Source& source : basics) read(source);
    }
    for (const Source& source : refinements) {
      if (present(source)) read(source);
    }
  }

  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

  Detector take() {
    detector_.dead.assign(dead_.begin(), dead_.end());
    detector_.id = fmt::format("{:016x}", contentHash(detector_));
    return std::move(detector_);
  }

 private:
  struct Source {
    const char* name;
    const char* keyColumn;
    void (Loader::*read)(File&);
  };

  void read(const Source& source) {
    File file(folder_ / source.name, source.keyColumn);
    (this->*source.read)(file);
    files_.emplace_back(source.name);
  }

  [[nodiscard]] View<uint32_t> cellsIn(uint32_t part) const {
    const View<uint32_t> cells = detector_.cells;
    return part == 0 ? cells.first(kBarrelCells) : cells.subspan(kBarrelCells);
  }

  uint32_t readCell(File& file) const {
    const auto detid = file.number<uint32_t>("detid", 0, UINT32_MAX);
    if (!std::ranges::binary_search(detector_.cells, cellOf(detid)))
      file.fail(fmt::format("{} is not a crystal", detid));
    return cellOf(detid);
  }

  static void forEachPart(File& file, auto readRow) {
    while (file.next()) {
      file.claim(file.part());
      readRow(file.part());
    }
    file.requireRows(kParts, "EB and for EE");
  }

  void forEachCrystal(File& file, auto readRow) {
    while (file.next()) {
      const uint32_t cell = readCell(file);
      file.claim(cell);
      readRow(detector_.crystals[cell], cell);
    }
  }

  /// Databases hold zeros for a dead crystal, which then keeps its values.
  bool isBlank(File& file, uint32_t cell, const std::string& column) const {
    return dead_.contains(cell) && file.number(column, -INFINITY, INFINITY) == 0;
  }

  void readLayout(File& file) {
    EndcapRows rows{};
    while (file.next()) {
      const int32_t iy = file.number("iy", 1, kEndcapSide);
      const int32_t first = file.number("ix_first", 1, kEndcapSide / 2);
      file.claim(iy);
      rows[iy - 1] = {first, file.number("ix_last", first, kEndcapSide / 2)};
    }
    file.requireRows(kEndcapSide, "each iy from 1 to 100");
    detector_.cells = cellsOf(rows);
  }

  void readNominal(File& file) {
    forEachPart(file, [&](uint32_t part) {
      const Crystal crystal{readGains(file), file.number("adc_to_gev", 1e-4F, 10.F), part, part};
      for (const uint32_t cell : cellsIn(part)) detector_.crystals[cell] = crystal;
    });
  }

  void readPulses(File& file) {
    forEachPart(file, [&](uint32_t part) { detector_.pulses[part] = readPulse(file); });
  }

  void readCovariances(File& file) {
    forEachPart(
        file, [&](uint32_t part) { detector_.covariances[part] = readCovariance(file, [&] { return file.part(); }); });
  }

  void readCorrelations(File& file) {
    constexpr float kLeastEigenvalue = 1e-3F;
    while (file.next()) {
      const int gain = file.number("gain", 1, 12);
      if (gain != 12 && gain != 6 && gain != 1) file.fail("gain must be 12, 6 or 1");
      const uint32_t index = correlationsIndex(file.part() == 0, gain == 12 ? 0 : gain == 6 ? 1 : 2);
      file.claim(index);
      const Correlations& lags = detector_.correlations[index] = file.numbers<kSamples>("lag", -1, 1);
      if (lags[0] != 1) file.fail("lag0 must be 1");
      if (!positiveDefinite([&](uint32_t i, uint32_t j) { return lags[i - j]; }, -kLeastEigenvalue)) {
        file.fail("these correlations make a noise matrix that is singular or not positive definite");
      }
    }
    file.requireRows(kParts * kGains, "each gain of EB and of EE");
  }

  /// A crystal's slot is its hashed index within its subdetector, modulo the number of slots.
  void readSlots(File& file) {
    std::array<std::vector<std::array<Gain, kGains>>, kParts> slots;
    while (file.next()) {
      const uint32_t part = file.part();
      const uint32_t slot = file.number("slot", 0U, kBarrelCells - 1);
      file.claim(slot * kParts + part);
      slots[part].resize(std::max<size_t>(slots[part].size(), slot + 1));
      slots[part][slot] = readGains(file);
    }
    file.requireRows(kParts * std::max({slots[0].size(), slots[1].size(), size_t{1}}), "each slot of EB and of EE");
    for (uint32_t part = 0; part < kParts; ++part) {
      size_t index = 0;
      for (const uint32_t cell : cellsIn(part))
        detector_.crystals[cell].gains = slots[part][index++ % slots[part].size()];
    }
  }

  void readPedestals(File& file) {
    forEachCrystal(file, [&](Crystal& crystal, uint32_t cell) {
      if (!isBlank(file, cell, "rms12")) crystal.gains = readGains(file);
    });
  }

  void readCrystalPulses(File& file) {
    forEachCrystal(file, [&](Crystal& crystal, uint32_t cell) {
      if (isBlank(file, cell, "t2")) return;
      crystal.pulse = static_cast<uint32_t>(detector_.pulses.size());
      detector_.pulses.push_back(readPulse(file));
    });
  }

  void readCrystalCovariances(File& file) {
    forEachCrystal(file, [&](Crystal& crystal, uint32_t) {
      crystal.covariance = static_cast<uint32_t>(detector_.covariances.size());
      detector_.covariances.push_back(readCovariance(file, [&] { return readCell(file); }));
    });
  }

  /// A factor of 0 says that the crystal is dead.
  void readFactors(File& file) {
    forEachCrystal(file, [&](Crystal& crystal, uint32_t cell) {
      if (file.number("factor", 0.F, 100.F) == 0) {
        dead_.insert(cell);
      } else {
        crystal.gevPerCount *= file.number("factor", 0.01F, 100.F);
      }
    });
  }

  void readDead(File& file) {
    forEachCrystal(file, [&](Crystal&, uint32_t cell) { dead_.insert(cell); });
  }

  /// CMS's codes, taken as its high-level trigger takes them.
  void readStatus(File& file) {
    constexpr uint32_t kCodeBits = 0x1F, kFirstDead = 10, kLast = 14;
    constexpr std::array kNoisyCodes{4U, 8U, 9U};
    forEachCrystal(file, [&](Crystal&, uint32_t cell) {
      const uint32_t code = file.number<uint32_t>("status", 0, UINT16_MAX) & kCodeBits;
      if (code > kLast)
        file.fail(fmt::format("the low five bits of status are {}, not a code from 0 to {}", code, kLast));
      if (code >= kFirstDead) dead_.insert(cell);
      if (std::ranges::count(kNoisyCodes, code) != 0) detector_.noisy.push_back(cell);
    });
    std::ranges::sort(detector_.noisy);
  }

  void readTimeConstants(File& file) {
    forEachCrystal(file, [&](Crystal&, uint32_t cell) {
      detector_.timeConstants[cell] = file.number("time", -kSampleNs, kSampleNs);
    });
  }

  void readPositions(File& file) {
    constexpr float kFurthest = 0.1F;  // CMS's real places are within 0.04
    forEachCrystal(file, [&](Crystal&, uint32_t cell) {
      const Position position{cell, file.number("eta", -5.F, 5.F), file.number("phi", -7.F, 7.F)};
      if (displacementOf(position) > kFurthest) {
        file.fail(fmt::format("eta and phi (rad) must be within {} of this crystal's nominal {:.3f} and {:.3f}",
                              kFurthest, placeOf(cell).eta, placeOf(cell).phi));
      }
      detector_.positions.push_back(position);
    });
    std::ranges::sort(detector_.positions, {}, &Position::cell);
  }

  std::filesystem::path folder_;
  std::vector<std::string> files_;
  std::set<uint32_t> dead_;
  Detector detector_ = nominalDetector();
};

}  // namespace

Detector loadConditions(const std::filesystem::path& folder) {
  try {
    return Loader(folder).take();
  } catch (const std::runtime_error& error) {
    throw ConfigError(error.what());
  }
}

std::vector<std::string> conditionsFiles(const std::filesystem::path& folder) { return Loader(folder).files(); }

}  // namespace hairtrigger::ecal
