#include "protocol/recording.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL  // so that it uses this build's vector instructions
#include <xxhash.h>

#include <bit>
#include <cstring>

namespace hairtrigger {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint32_t kVersion = 1;
constexpr std::array<char, 4> kMarker{'H', 'M', 'S', 'G'};

struct FileHeader {
  std::array<char, 8> magic{};
  uint32_t version = kVersion;
  std::array<char, 108> detector{};  ///< padded with zeros
  uint64_t check = 0;
};

/// Has a checksum of its own, so that a damaged length is not believed and the next message can be found.
struct RecordHeader {
  std::array<char, 4> marker = kMarker;
  uint32_t topicBytes = 0;
  uint64_t messageBytes = 0;
  int64_t arrivalNs = 0;
  uint64_t contentCheck = 0;
  uint64_t check = 0;
};
static_assert(sizeof(FileHeader) == 128 && sizeof(RecordHeader) == 40);
static_assert(sizeof(FileHeader::detector) > kMaxDetectorIdBytes);

template <class Header>
uint64_t checksum(const Header& header) {
  return XXH3_64bits(&header, offsetof(Header, check));
}

uint64_t checksum(std::string_view topic, const Buffer& message) {
  return XXH3_64bits(topic.data(), topic.size()) ^ XXH3_64bits(message.bytes.data(), message.bytes.size());
}

bool sound(const RecordHeader& header) {
  return header.marker == kMarker && header.check == checksum(header) && header.messageBytes <= UINT32_MAX;
}

class RecordingReader final : public Reader {
 public:
  RecordingReader(const std::filesystem::path& file, const DamageHandler& onDamage) : Reader(file, onDamage) {
    FileHeader header;
    if (!fill(&header, sizeof header) || header.check != checksum(header)) {
      reportDamage("the file's header is damaged or cut short");
    } else if (header.version != kVersion) {
      throw std::runtime_error(fmt::format("{} is a recording of version {}; this program reads version {}",
                                           file.string(), header.version, kVersion));
    } else {
      detector_.assign(header.detector.begin(), std::ranges::find(header.detector, '\0'));
    }
  }

  [[nodiscard]] std::string detector() const override { return detector_; }

  std::optional<Record> next() override {
    while (const auto header = findHeader()) {
      if (!nextIsInShard()) {
        skip(*header);
        continue;
      }
      const std::string which = fmt::format("the message at byte {}", position_ - sizeof *header);
      if (header->topicBytes > kMaxTopicBytes || header->messageBytes > kMaxMessageBytes) {
        reportDamage(fmt::format("{} is rejected as {}", which, nameOf(Rejection::tooLarge)));
        skip(*header);
        continue;
      }
      std::string topic(header->topicBytes, '\0');
      Buffer buffer = Buffer::allocate(header->messageBytes);
      if (!fill(topic.data(), topic.size()) || !fill(buffer.bytes.data(), buffer.bytes.size())) {
        reportDamage(which + " is cut short");
      } else if (checksum(topic, buffer) != header->contentCheck) {
        reportDamage(which + " fails its checksum");
      } else if (auto record = checked(std::move(buffer), which)) {
        record->topic = std::move(topic);
        record->arrival = std::chrono::nanoseconds(header->arrivalNs);
        return record;
      }
    }
    return std::nullopt;
  }

 private:
  bool fill(void* to, size_t bytes) {
    const size_t got = read(to, bytes);
    position_ += got;
    return got == bytes;
  }

  void skip(const RecordHeader& header) {
    position_ += header.topicBytes + header.messageBytes;
    stream().seekg(static_cast<std::streamoff>(position_));
  }

  /// Slides over damage, to each byte that could start a marker.
  std::optional<RecordHeader> findHeader() {
    const uint64_t start = position_;
    std::array<char, sizeof(RecordHeader)> window{};
    bool more = fill(window.data(), window.size());
    while (more && !sound(std::bit_cast<RecordHeader>(window))) {
      const auto step = std::find(window.begin() + 1, window.end(), kMarker.front()) - window.begin();
      more = fill(std::shift_left(window.begin(), window.end(), step), step);
    }
    if (const uint64_t skipped = position_ - start - (more ? window.size() : 0); skipped > 0) {
      reportDamage(fmt::format("{} bytes from byte {} are damaged or cut short", skipped, start));
    }
    return more ? std::optional(std::bit_cast<RecordHeader>(window)) : std::nullopt;
  }

  std::string detector_;
  uint64_t position_ = 0;
};

}  // namespace

bool looksLikeRecording(std::string_view start) {
  static_assert(kTellingBytes == sizeof(FileHeader) + kMarker.size());
  return start.starts_with(kRecordingMagic) ||
         (start.size() >= kTellingBytes &&
          std::ranges::equal(start.substr(sizeof(FileHeader), kMarker.size()), kMarker));
}

std::unique_ptr<Reader> openRecording(const std::filesystem::path& path, const DamageHandler& onDamage) {
  return std::make_unique<RecordingReader>(path, onDamage);
}

RecordingWriter::RecordingWriter(const std::filesystem::path& path, std::string_view detector, IfExists ifExists)
    : file_(path, ifExists) {
  writeHeader(detector);
}

void RecordingWriter::setDetector(std::string_view detector) {
  file_.seek(SEEK_SET);
  writeHeader(detector);
  file_.seek(SEEK_END);
}

void RecordingWriter::writeHeader(std::string_view detector) {
  FileHeader header;
  kRecordingMagic.copy(header.magic.data(), header.magic.size());
  detector.copy(header.detector.data(), kMaxDetectorIdBytes);
  header.check = checksum(header);
  file_.write(&header, sizeof header);
  file_.flush();
}

void RecordingWriter::write(std::string_view topic, const Buffer& message, std::chrono::nanoseconds arrival) {
  RecordHeader header{.topicBytes = static_cast<uint32_t>(topic.size()),
                      .messageBytes = message.bytes.size(),
                      .arrivalNs = arrival.count(),
                      .contentCheck = checksum(topic, message)};
  header.check = checksum(header);
  try {
    file_.write(&header, sizeof header);
    file_.write(topic);
    file_.write(message.bytes.data(), message.bytes.size());
    file_.flush();
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), fmt::format("{} holds {} whole messages; the rest cannot be written",
                                                      file_.path().string(), messages_));
  }
  ++messages_;
}

}  // namespace hairtrigger
