// The one interface to reconstruction, on either back end.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/detector.hpp"
#include "kernels/event.hpp"
#include "kernels/settings.hpp"

namespace hairtrigger {

enum class Backend : uint8_t { automatic, cpu, cuda };

/// None of these changes a bit of any result.
struct EngineOptions {
  Backend backend = Backend::automatic;
  uint32_t threads = 0;       ///< CPU back end; 0 takes every core that the process may use
  uint32_t streams = 0;       ///< CUDA back end; 0 chooses from the hardware
  uint32_t maxBatch = 0;      ///< events in one launch; 0 chooses from the hardware
  float room = 1;             ///< scales an event's first share of working memory; if that is too small, it is redone
  bool keepHits = false;      ///< results hold every hit
  float timeoutSeconds = 10;  ///< a batch that keeps its stream waiting longer has hung

  bool operator==(const EngineOptions&) const = default;
};

/// An error of the device, or a batch that has hung. The engine is of no further use.
class DeviceFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using FaultReport = std::function<void(const DeviceFault&)>;

/// A CUDA stream with its pinned buffers, or the working memory of a CPU thread. One thread at a time drives it.
/// Its calls may throw DeviceFault.
class Stream {
 public:
  using Consumer = std::function<void(const ResultView&)>;

  virtual ~Stream() = default;

  /// How many batches may be launched and not yet collected.
  [[nodiscard]] virtual size_t depth() const = 0;

  /// Starts a batch of the first events, at least one, and returns how many it took.
  /// The memory that they view must stay valid until the batch is collected.
  virtual size_t launch(std::span<const EventView> events) = 0;

  /// Whether the oldest batch can be collected without waiting for a device.
  [[nodiscard]] virtual bool finished() = 0;

  /// Waits for the oldest batch and passes on each event's result, in order. A result is valid during its call.
  virtual void collect(const Consumer& consume) = 0;
};

struct StageTime {
  std::string stage;
  double microsecondsPerEvent = 0;
};

struct DeviceMemory {
  size_t used = 0, total = 0;  ///< bytes on the whole card; 0 on the CPU
};

struct EngineHealth {
  uint64_t redone = 0;  ///< events that have run on the CPU since the device failed
  DeviceMemory memory{};
};

/// Reserves its memory when it is made.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual Backend backend() const = 0;

  /// The hardware in use and, after an automatic choice, the reason.
  [[nodiscard]] virtual std::string description() const = 0;

  /// The most events that a launch takes; 1 on the CPU.
  [[nodiscard]] virtual size_t maxBatch() const = 0;

  /// Any thread may ask.
  [[nodiscard]] virtual EngineHealth health() const = 0;

  /// Each wants a thread of its own.
  [[nodiscard]] virtual std::span<const std::unique_ptr<Stream>> streams() = 0;

  /// Times each stage that the events need alone, in batches of up to `batch` events. The streams must be idle.
  virtual std::vector<StageTime> profile(std::span<const EventView> events, size_t batch) = 0;
};

/// The cores that this process may run on.
size_t allowedCores();

/// Throws std::invalid_argument if the settings do not fit the detector, and std::runtime_error if the back end
/// cannot start.
std::unique_ptr<Engine> makeEngine(const Detector& detector, const Settings& settings, const EngineOptions& options);

}  // namespace hairtrigger
