#include <sched.h>

#include "kernels/cpu/host_device.hpp"

namespace hairtrigger {

size_t allowedCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? static_cast<size_t>(CPU_COUNT(&cores)) : 1;
}

std::unique_ptr<Device> makeCpuDevice(const Detector& detector, const Settings& settings,
                                      const EngineOptions& options) {
  return std::make_unique<HostDevice<SerialTeam<Pack>>>(
      detector, settings, options.threads != 0 ? options.threads : allowedCores(), options.keepHits);
}

}  // namespace hairtrigger
