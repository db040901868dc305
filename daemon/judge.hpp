// Takes events to the engine, decides on their results, and routes them: all under one configuration.
#pragma once

#include "daemon/deciders.hpp"
#include "daemon/error_store.hpp"
#include "daemon/ledger.hpp"
#include "daemon/outputs.hpp"
#include "daemon/pipeline.hpp"

namespace hairtrigger {

/// What outlasts a configuration.
struct Verdicts {
  Counter accepted, incomplete;

  void report(Status& status) const;
};

class Judge final : public Traffic {
 public:
  struct Surroundings {
    ByteQueue<Job>& events;
    const Ledger& ledger;
    Outputs& outputs;
    ErrorStore& errorStore;
    Monitor& monitor;
    Verdicts& verdicts;
    Task cancel;
  };

  /// `streams` are the routes of the setup's streams.
  Judge(Setup setup, std::vector<Outputs::Route> streams, Surroundings surroundings);

  [[nodiscard]] const Setup& setup() const { return setup_; }

  void pull(size_t lane, std::vector<Job>& jobs, size_t most, bool wait) override;
  void deliver(size_t lane, const Job& job, const ResultView& view) override;
  void endBatch() override { around_.outputs.wake(); }
  void cancel() override { around_.cancel(); }

 private:
  Setup setup_;
  std::vector<Outputs::Route> streams_;
  Surroundings around_;
  uint32_t errorFlags_;
  Deciders deciders_;
};

}  // namespace hairtrigger
