// `serve`: the daemon.
#include "daemon/service.hpp"
#include "daemon/stop_signal.hpp"
#include "tools/config_options.hpp"
#include "tools/reconstruction.hpp"

namespace hairtrigger {
namespace {

class Serve final : public Command {
 public:
  Options options() override { return config_.after({}); }

  int run() override {
    const StopSignal stop;
    const Config config = config_.load();
    const Detector detector = loadDetector(config);
    serve(config, detector, *startEngine(config, detector), stop.token());
    return 0;
  }

 private:
  ConfigOptions config_;
};

}  // namespace

std::unique_ptr<Command> serveCommand() { return std::make_unique<Serve>(); }

}  // namespace hairtrigger
