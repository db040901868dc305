// Read-only HTTP on the loopback address, on a thread of its own, so that no client can stall the data path.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace hairtrigger {

class HttpServer {
 public:
  /// Plain text by path. Each function is called on the server's thread.
  using Pages = std::map<std::string, std::function<std::string()>, std::less<>>;

  /// Port 0 picks a free one. Throws std::runtime_error if it cannot listen.
  HttpServer(std::uint16_t port, Pages pages);
  ~HttpServer();

  [[nodiscard]] std::uint16_t port() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace hairtrigger
