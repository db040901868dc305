#include "daemon/judge.hpp"

#include <fmt/core.h>

#include "monitoring/log.hpp"

namespace hairtrigger {

void Verdicts::report(Status& status) const {
  status.accepted = accepted.value();
  status.incomplete = incomplete.value();
}

Judge::Judge(Setup setup, std::vector<Outputs::Route> streams, Surroundings surroundings)
    : setup_(std::move(setup)),
      streams_(std::move(streams)),
      around_(std::move(surroundings)),
      errorFlags_(errorFlags(setup_.config.service)),
      deciders_(setup_.config, setup_.engine->streams().size()) {}

void Judge::pull(size_t /*lane*/, std::vector<Job>& jobs, size_t most, bool wait) {
  // Consumers hold a lane back here and never in deliver, where it would block a reload and the GPU's large buffer.
  constexpr std::chrono::milliseconds kStep{20};
  for (bool room = false; !room;) {
    pulse::beat("an engine stream");
    room = around_.outputs.awaitRoom(wait ? kStep : kStep.zero());
    if (!room && (!wait || around_.events.paused())) return;
  }
  const size_t before = jobs.size();
  around_.events.pop(jobs, most, wait);
  if (jobs.size() > before) around_.monitor.observeBatch(jobs.size());
  for (Job& job : std::span(jobs).subspan(before)) {
    std::get<EventView>(job.message.body).keepHits = around_.monitor.wantsHits();
  }
}

void Judge::deliver(size_t lane, const Job& job, const ResultView& view) {
  pulse::beat("an engine stream");
  const Config& config = setup_.config;
  Section& section = *job.section;
  Envelope envelope = job.message.envelope;
  envelope.detector = setup_.detector->pixel.id;

  const uint32_t column = section.column(setup_);
  Result result = deciders_.decide(lane, envelope, view, column);
  result.configuration = setup_.ids[column];
  result.reconstruction = setup_.reconstruction;
  result.shed = around_.ledger.rejected(Rejection::shed);
  if (job.incomplete) {
    result.view.summary.flags |= bit(Flag::incomplete);
    section.incomplete.add();
    around_.verdicts.incomplete.add();
  }
  around_.monitor.observeResult(envelope, result.view);
  section.countResult(lane, setup_, column, result);

  const auto message = [&](std::string_view stream, trigger::Content content) {
    content.hits = content.hits && config.engine.keepHits;  // a sampled result holds them all the same
    result.stream = stream;
    const Result cut = withContent(result, content, std::get<EventView>(job.message.body));
    if (content.input && !cut.input) {
      logWarning(fmt::format("{} is too large to go to '{}' with its input", nameOf(envelope.id), stream));
    }
    return encode(envelope, cut);
  };
  // The result goes last, so that a consumer who has it has had the event's other messages.
  if (const uint32_t fault = result.view.summary.flags & errorFlags_; fault != 0) {
    Buffer error = message(kErrorTopic, trigger::kObjectsAndInput);
    section.errors.add();
    around_.errorStore.offer(fault, envelope, error);
    if (setup_.triggers()) around_.outputs.errors.send(std::move(error), job.section);
  }
  if (result.decision.any()) {
    around_.verdicts.accepted.add();
    for (size_t i = 0; i < streams_.size(); ++i) {
      const StreamSettings& stream = config.streams[i];
      if (takes(stream, result.decision)) streams_[i].send(message(stream.name, stream.content), job.section);
    }
  }
  around_.outputs.results.send(message("", contentOf(config.resultContent)), job.section, job.arrival);
}

}  // namespace hairtrigger
