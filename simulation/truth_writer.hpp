#pragma once

#include <filesystem>
#include <memory>

#include "simulation/event.hpp"

namespace hairtrigger::simulation {

/// Writes truth_vertices, truth_particles, truth_crossings and truth_showers, as .csv.gz. Faults are thrown as
/// std::runtime_error.
class TruthWriter {
 public:
  /// Makes the folder if it is missing.
  explicit TruthWriter(const std::filesystem::path& folder);
  ~TruthWriter();

  void write(const EventId& id, const Truth& truth);

  /// Only now are the files in the folder replaced.
  void finish();

 private:
  class File;
  std::unique_ptr<File> vertices_, particles_, crossings_, showers_;
};

}  // namespace hairtrigger::simulation
