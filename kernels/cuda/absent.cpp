// Stands in for the CUDA back end where the program is built without it.
#include <stdexcept>

#include "kernels/device.hpp"

namespace hairtrigger {

std::string whyNoCuda() { return "this program was built without CUDA"; }

std::unique_ptr<Device> makeCudaDevice(const Detector& /*detector*/, const Settings& /*settings*/,
                                       const EngineOptions& /*options*/) {
  throw std::runtime_error(whyNoCuda());
}

}  // namespace hairtrigger
