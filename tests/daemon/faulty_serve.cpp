// The daemon, with a GPU that fails at SIGUSR1: faulty_serve error|hang|stuck|illegal [key=value...]
// The first three use a mock. The last makes an illegal memory access on a real GPU.
#include <csignal>

#include "daemon/service.hpp"
#include "monitoring/log.hpp"
#include "tests/support/faulty_device.hpp"
#include "tools/reconstruction.hpp"

void accessIllegally();

namespace hairtrigger {
namespace {

std::atomic<bool> struck = false;

void strikeAtSignal([[maybe_unused]] bool real) {
  sigset_t all;
  sigset_t signal;
  sigfillset(&all);
  sigemptyset(&signal);
  sigaddset(&signal, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::thread([=] {
    int number = 0;
    sigwait(&signal, &number);
    struck = true;
#ifdef HAIRTRIGGER_CUDA
    if (real) accessIllegally();
#endif
  }).detach();
}

int run(const std::string& fault, const std::vector<std::string>& settings) {
  strikeAtSignal(fault == "illegal");
  StopSignal signals(StopSignal::Hangup::reloads);
  const Mishap mishap = fault == "hang" ? Mishap::hang : fault == "stuck" ? Mishap::stuck : Mishap::runError;
  const auto start = [&](const Config& config, const Detector& detector, const FaultReport& report) {
    if (fault == "illegal" || config.engine.backend == Backend::cpu) return startEngine(config, detector, report);
    const auto fate = [=] { return struck ? mishap : Mishap::none; };
    return withCpuSpare(FaultyDevice::engine(detector, config.physics, config.engine, fate), config, detector, report);
  };
  return serve({[&] { return loadConfig({}, settings); }, start}, signals) == Ending::deviceFault ? 1 : 0;
}

}  // namespace
}  // namespace hairtrigger

int main(int argc, char** argv) {
  try {
    std::_Exit(hairtrigger::run(argv[1], {argv + 2, argv + argc}));
  } catch (const std::exception& error) {
    hairtrigger::logError(error.what());
    return 2;
  }
}
