// The first fault of any engine's device.
#pragma once

#include <mutex>
#include <stop_token>

#include "kernels/engine.hpp"

namespace hairtrigger {

/// Any thread may call.
class Trouble {
 public:
  void report(const DeviceFault& fault) {
    std::call_once(first_, [&] {
      cause_ = std::string("the GPU has failed: ") + fault.what();
      reported_.request_stop();
    });
  }

  [[nodiscard]] bool happened() const { return reported_.stop_requested(); }

  /// Empty until then.
  [[nodiscard]] std::string cause() const { return happened() ? cause_ : ""; }

  /// For a std::stop_callback, which then runs in the thread that met the fault.
  [[nodiscard]] std::stop_token token() const { return reported_.get_token(); }

 private:
  std::once_flag first_;
  std::string cause_;
  std::stop_source reported_;
};

}  // namespace hairtrigger
