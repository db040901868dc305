#include "protocol/key_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <fstream>
#include <sstream>
#include <vector>
#include <zmq.hpp>

#include "protocol/output_file.hpp"

namespace hairtrigger {
namespace {

constexpr size_t kKeyBytes = 32;
constexpr size_t kMaxFileBytes = size_t{1} << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kSecretMark = "secret";  // so that neither kind of key passes for the other

/// The first two words.
struct Line {
  std::string where, first, second;
};

bool isKey(const std::string& word) {
  std::array<uint8_t, kKeyBytes> bytes{};
  return word.size() == kKeyCharacters && word.find('\0') == std::string::npos &&
         zmq_z85_decode(bytes.data(), word.c_str()) != nullptr;
}

[[noreturn]] void refuse(const std::string& where, std::string_view why) {
  throw std::invalid_argument(fmt::format("{}: {}", where, why));
}

std::vector<Line> readLines(const std::string& path) {
  if (path.empty()) return {};
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxFileBytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMaxFileBytes) refuse(path, "is over 1 MiB, too long for a file of keys");
  if (!file.eof()) refuse(path, std::generic_category().message(errno));
  if (text.find('\0') != std::string::npos) refuse(path, "is UTF-16, or not text; save it as UTF-8");

  std::istringstream rest(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  std::vector<Line> lines;
  for (size_t number = 1; std::getline(rest, text); ++number) {
    Line line{fmt::format("{}:{}", path, number), "", ""};
    std::istringstream(text) >> line.first >> line.second;
    // No key starts with #, the highest digit of Z85: it would overflow 32 bits.
    if (!line.first.empty() && !line.first.starts_with('#')) lines.push_back(std::move(line));
  }
  if (lines.empty()) refuse(path, "holds no key");
  return lines;
}

const std::string& publicKey(const Line& line) {
  if (line.first == kSecretMark) refuse(line.where, "this is a secret key; give its .public file");
  if (!isKey(line.first)) refuse(line.where, "a line must start with a public key, 40 characters of Z85");
  return line.first;
}

}  // namespace

Access loadAccess(const KeyFiles& files, bool trustedNetwork) {
  if (files.secret.empty() != (files.allowed.empty() && files.servers.empty())) {
    throw std::invalid_argument("CURVE needs both a secret key and the peers' keys (allowed keys, or server keys)");
  }
  Access access{.trustedNetwork = trustedNetwork};
  for (const Line& line : readLines(files.secret)) {
    if (line.first != kSecretMark || !isKey(line.second) || !access.secretKey.empty()) {
      refuse(line.where, "a .secret file has one line: the word 'secret', then 40 characters of Z85");
    }
    access.secretKey = line.second;
  }
  for (const Line& line : readLines(files.allowed)) access.allowedKeys.insert(publicKey(line));
  for (const Line& line : readLines(files.servers)) {
    const std::string endpoint = line.second.find("://") != std::string::npos ? line.second : "";
    if (!access.serverKeys.emplace(endpoint, publicKey(line)).second) {
      refuse(line.where, "a second key for the same servers; follow each key with its own endpoint");
    }
  }
  return access;
}

void makeKeyFiles(const std::filesystem::path& name) {
  const std::string secretPath = name.string() + ".secret", publicPath = name.string() + ".public";
  for (const std::string& path : {secretPath, publicPath}) {
    if (std::filesystem::exists(path)) throw std::invalid_argument(path + " exists");
  }
  std::array<char, kKeyCharacters + 1> publicText{}, secretText{};
  if (zmq_curve_keypair(publicText.data(), secretText.data()) != 0) throw zmq::error_t();

  const auto write = [](OutputFile file, const std::string& line) {
    file.write(line);
    file.flush();
  };
  const mode_t usual = umask(S_IRWXG | S_IRWXO);
  OutputFile secret(secretPath, IfExists::refuse);
  umask(usual);
  write(std::move(secret), fmt::format("{} {}\n", kSecretMark, secretText.data()));
  write({publicPath, IfExists::refuse}, fmt::format("{} {}\n", publicText.data(), name.filename().string()));
}

}  // namespace hairtrigger
