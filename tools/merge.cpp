// `merge`: recordings of results, taken in turn. That undoes `process --shard`.
#include <fmt/format.h>

#include <list>

#include "monitoring/log.hpp"
#include "tools/command.hpp"
#include "tools/input_file.hpp"
#include "tools/new_recording.hpp"
#include "tools/open_files.hpp"
#include "tools/progress.hpp"
#include "tools/result_files.hpp"

namespace hairtrigger {
namespace {

class Merge final : public Command {
 public:
  Options options() override {
    return {{"FILE", &files_, "Recordings of results; shards in the order of their numbers", Option::required},
            {"--output FILE", &output_, "The recording to write", Option::required},
            {"--force", &force_, kForceHelp}};
  }

  int run() override {
    checkDistinct(files_, output_);
    allowManyOpenFiles();
    std::list<InputFile> inputs(files_.begin(), files_.end());
    NewRecording writer(output_, commonDetector(inputs), force_);
    Progress progress("merge");
    int status = 0;
    while (!inputs.empty()) {
      inputs.remove_if([&](InputFile& input) {
        if (copyEvent(input, writer)) return false;
        status = std::max(status, input.close());
        return true;
      });
      if (!inputs.empty()) progress.update(events_, inputs.front()->fractionRead());
    }
    writer.finish();
    if (configurations_.size() > 1) {
      logWarning(fmt::format("the results are of several configurations: {:016x}", fmt::join(configurations_, " ")));
    }
    logInfo("merged " + progress.summary(events_));
    return status;
  }

 private:
  static std::string commonDetector(std::list<InputFile>& inputs) {
    std::string common;
    for (InputFile& input : inputs) {
      const std::string own = input->detector();
      if (common.empty()) common = own;
      if (own.empty() || own == common) continue;
      throw ConfigError(fmt::format("{} is for the detector '{}', and an earlier file for '{}'", input->path().string(),
                                    own, common));
    }
    return common;
  }

  /// An event's messages end with its result. False at the end of the file.
  bool copyEvent(InputFile& input, RecordingWriter& writer) {
    while (const auto record = input->next()) {
      refuseEvents(*record, input->path().native());
      writer.write(record->topic, record->message.buffer, record->arrival);
      if (!isEventResult(record->topic, record->message)) continue;
      configurations_.insert(std::get<Result>(record->message.body).configuration);
      ++events_;
      return true;
    }
    return false;
  }

  std::vector<std::string> files_;
  std::string output_;
  bool force_ = false;
  uint64_t events_ = 0;
  std::set<uint64_t> configurations_;
};

}  // namespace

std::unique_ptr<Command> mergeCommand() { return std::make_unique<Merge>(); }

}  // namespace hairtrigger
