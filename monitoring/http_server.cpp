#include "monitoring/http_server.hpp"

#include <thread>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>

namespace hairtrigger {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Error = boost::system::error_code;

constexpr std::chrono::seconds kPatience{5};
constexpr std::chrono::milliseconds kPauseAfterError{100};
constexpr long kMaxConnections = 64;

/// One request and its answer.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Tcp::socket socket, std::shared_ptr<const HttpServer::Pages> pages)
      : stream_(std::move(socket)), pages_(std::move(pages)) {}

  void start() {
    stream_.expires_after(kPatience);
    http::async_read(stream_, buffer_, request_, [self = shared_from_this()](Error error, size_t /*bytes*/) {
      if (!error) self->answer();
    });
  }

 private:
  void answer() {
    const std::string_view target = request_.target();
    const auto page = pages_->find(target.substr(0, target.find('?')));
    if (request_.method() != http::verb::get) {
      response_.result(http::status::method_not_allowed);
      response_.set(http::field::allow, "GET");
    } else if (page == pages_->end()) {
      response_.result(http::status::not_found);
    } else {
      response_.body() = page->second();
    }
    response_.set(http::field::content_type, "text/plain; version=0.0.4; charset=utf-8");
    response_.keep_alive(false);
    response_.prepare_payload();
    http::async_write(stream_, response_, [self = shared_from_this()](Error /*error*/, size_t /*bytes*/) {});
  }

  boost::beast::tcp_stream stream_;
  std::shared_ptr<const HttpServer::Pages> pages_;
  boost::beast::flat_buffer buffer_;
  http::request<http::empty_body> request_;
  http::response<http::string_body> response_;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(uint16_t port, Pages pages)
      : pages_(std::make_shared<Pages>(std::move(pages))),
        acceptor_(context_, {asio::ip::address_v4::loopback(), port}),
        port_(acceptor_.local_endpoint().port()) {
    accept();
    thread_ = std::jthread([this] { context_.run(); });
  }
  ~Listener() { context_.stop(); }

  [[nodiscard]] uint16_t port() const { return port_; }

 private:
  void accept() {
    acceptor_.async_accept([this](Error error, Tcp::socket socket) {
      // Each open exchange holds the pages.
      if (!error && pages_.use_count() <= kMaxConnections)
        std::make_shared<Exchange>(std::move(socket), pages_)->start();
      pause_.expires_after(error ? kPauseAfterError : std::chrono::milliseconds(0));
      pause_.async_wait([this](Error /*error*/) { accept(); });
    });
  }

  std::shared_ptr<const Pages> pages_;
  asio::io_context context_;
  Tcp::acceptor acceptor_;
  asio::steady_timer pause_{context_};
  uint16_t port_;
  std::jthread thread_;
};

HttpServer::HttpServer(uint16_t port, Pages pages) {
  try {
    listener_ = std::make_unique<Listener>(port, std::move(pages));
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot serve HTTP on port " + std::to_string(port) + ": " + error.code().message());
  }
}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return listener_->port(); }

}  // namespace hairtrigger
