// Whole files, for tests.
#pragma once

#include <fstream>
#include <sstream>
#include <vector>

#include "protocol/input.hpp"
#include "tools/temporary_folder.hpp"

namespace hairtrigger {

inline std::string contentOf(const std::string& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

/// Returns the file's name.
inline std::string save(const std::string& file, std::string_view content) {
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

inline std::string bytesOf(const Buffer& buffer) { return {buffer.bytes.begin(), buffer.bytes.end()}; }

/// All that a reader makes of a file.
struct Contents {
  explicit Contents(const std::string& file) {
    const auto reader = openInput(file, [&](const std::string& what) { damage.push_back(what); });
    detector = reader->detector();
    while (auto record = reader->next()) {
      numbers.push_back(record->message.envelope.id.event);
      records.push_back(std::move(*record));
    }
  }

  [[nodiscard]] const EventView& event(size_t index) const {
    return std::get<EventView>(records.at(index).message.body);
  }

  std::string detector;
  std::vector<Record> records;
  std::vector<uint64_t> numbers;
  std::vector<std::string> damage;
};

}  // namespace hairtrigger
