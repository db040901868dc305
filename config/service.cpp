#include "config/service.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <sstream>

#include "config/config.hpp"

namespace hairtrigger {
namespace {

void checkMonitoringAddress(const std::string& address, bool trustedNetwork) {
  in_addr four{};
  in6_addr six{};
  const bool isFour = inet_pton(AF_INET, address.c_str(), &four) == 1;
  if (!isFour && inet_pton(AF_INET6, address.c_str(), &six) != 1) {
    throw ConfigError("monitoring.address: '" + address + "' is not a numeric address such as 127.0.0.1 or ::1");
  }
  const bool loopback = isFour ? ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET : IN6_IS_ADDR_LOOPBACK(&six);
  if (!loopback && !trustedNetwork) {
    throw ConfigError(
        "monitoring.address: " + address +
        " is not loopback, and HTTP has no keys; set access.trusted_network if all who reach it may read");
  }
}

}  // namespace

void checkService(const ServiceSettings& settings) {
  checkMonitoringAddress(settings.monitoringAddress, settings.access.trustedNetwork);
  errorFlags(settings);
  cpuList(settings);
}

uint32_t errorFlags(const ServiceSettings& settings) {
  uint32_t flags = ~0U;
  for (const std::string& name : settings.harmlessFlags) {
    const auto* found = std::ranges::find(kFlagNames, name);
    if (found == kFlagNames.end()) {
      throw ConfigError(
          fmt::format("errors.ignore: '{:.80}' is not a flag; the flags are {}", name, fmt::join(kFlagNames, ", ")));
    }
    flags &= ~(1U << (found - kFlagNames.begin()));
  }
  return flags;
}

std::vector<uint32_t> cpuList(const ServiceSettings& settings) {
  std::vector<uint32_t> cores;
  std::istringstream list(settings.cpus);
  for (std::string item; std::getline(list, item, ',');) {
    std::istringstream range(item.find('-') == std::string::npos ? fmt::format("{0}-{0}", item) : item);
    int first = 0;
    int last = 0;
    char dash = 0;
    if (!(range >> first >> dash >> last) || dash != '-' || range >> dash || first < 0 || last < first ||
        last >= CPU_SETSIZE) {
      throw ConfigError(fmt::format("engine.cpus: expected a list such as 0-7,16, got '{:.80}'", settings.cpus));
    }
    for (int core = first; core <= last; ++core) cores.push_back(static_cast<uint32_t>(core));
  }
  return cores;
}

}  // namespace hairtrigger
