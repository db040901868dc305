#include "daemon/stop_signal.hpp"

#include <utility>  // before Asio 1.74, which forgets it

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>

namespace hairtrigger {
namespace {

void maskSignals(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(how, &signals, nullptr);
}

}  // namespace

StopSignal::StopSignal() {
  maskSignals(SIG_BLOCK);
  thread_ = std::jthread([this](const std::stop_token& destroyed) {
    boost::asio::io_context context;
    boost::asio::signal_set signals(context, SIGTERM, SIGINT);
    signals.async_wait([this](const boost::system::error_code&, int) { raise(); });
    const std::stop_callback quit(destroyed, [&] { context.stop(); });
    maskSignals(SIG_UNBLOCK);
    context.run();
    maskSignals(SIG_BLOCK);  // a second signal must not cut the drain short
  });
}

}  // namespace hairtrigger
