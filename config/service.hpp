// Settings of the daemon. config/service_keys.cpp gives each one's key, unit, range and meaning.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hairtrigger {

enum class InputSocket : std::uint8_t { sub, pull };
enum class OutputSocket : std::uint8_t { pub, push };

enum class Overload : std::uint8_t { hold, shed };
enum class AfterFault : std::uint8_t { goOn, exit };

struct AccessSettings {
  bool trustedNetwork = false;
  std::string secretKeyFile, allowedKeysFile, serverKeysFile;
};

struct ServiceSettings {
  std::vector<std::string> inputEndpoints{"tcp://127.0.0.1:5555"};
  std::vector<std::string> ecalEndpoints;
  float joinSeconds = 5;
  Overload overload = Overload::hold;
  InputSocket inputSocket = InputSocket::sub;
  std::uint32_t inputQueueMiB = 64;
  std::uint32_t maxMessageBytes = 64U << 20;
  std::vector<std::string> outputEndpoints{"tcp://127.0.0.1:5556"};
  OutputSocket outputSocket = OutputSocket::pub;
  std::uint32_t outputQueueMiB = 64;
  AccessSettings access;
  std::string stateFolder;
  std::uint32_t errorMiB = 1024;
  std::vector<std::string> harmlessFlags{"fed_error", "duplicate_pixels"};
  float lingerSeconds = 2, idleSeconds = 60;
  std::uint32_t sectionMiB = 1024;
  std::string device, cpus;
  AfterFault afterFault = AfterFault::goOn;
  float drainSeconds = 5;
  std::string monitoringAddress = "127.0.0.1";
  std::uint16_t monitoringPort = 0;
  float sampleRate = 20;
  float sampleShare = 0.2F;
  std::uint32_t occupancyEvents = 2000;
  float statusSeconds = 60;
};

/// Checks the texts that have a form of their own. Throws ConfigError.
void checkService(const ServiceSettings& settings);

/// The status flags that send an event to the error stream.
std::uint32_t errorFlags(const ServiceSettings& settings);

std::vector<std::uint32_t> cpuList(const ServiceSettings& settings);

}  // namespace hairtrigger
