#include "monitoring/http_server.hpp"

#include <deque>
#include <sstream>
#include <thread>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>

#include "monitoring/log.hpp"
#include "monitoring/rate_limit.hpp"

namespace hairtrigger {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Error = boost::system::error_code;

constexpr std::chrono::seconds kPatience{10};
constexpr std::chrono::milliseconds kPause{5};  // between connections, which bounds the work that clients can cause
constexpr std::chrono::milliseconds kPauseAfterError{100};

/// One request and its answer. Beast refuses a header past 8 KiB, and any body.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Tcp::socket socket, const HttpServer::Pages& pages) : stream_(std::move(socket)), pages_(pages) {}

  void start() {
    stream_.expires_after(kPatience);
    http::async_read(stream_, buffer_, request_, [self = shared_from_this()](Error error, size_t /*bytes*/) {
      if (!error) self->answer();
    });
  }

  void close() { stream_.close(); }

 private:
  [[nodiscard]] HttpServer::Reply reply() const {
    const std::string_view target = request_.target();
    const auto page = pages_.find(target.substr(0, target.find('?')));
    if (request_.method() != http::verb::get && request_.method() != http::verb::head) {
      return {.body = "read-only\n", .status = 405};
    }
    return page == pages_.end() ? HttpServer::Reply{.body = "not found\n", .status = 404} : page->second();
  }

  void answer() {
    HttpServer::Reply made = reply();
    response_.result(made.status);
    response_.set(http::field::content_type, made.type);
    response_.set(http::field::allow, "GET, HEAD");
    response_.set(http::field::cache_control, "no-store");
    response_.set("Content-Security-Policy", "default-src 'self'");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.keep_alive(false);
    response_.content_length(made.body.size());
    if (request_.method() != http::verb::head) response_.body() = std::move(made.body);
    http::async_write(stream_, response_, [self = shared_from_this()](Error /*error*/, size_t /*bytes*/) {});
  }

  boost::beast::tcp_stream stream_;
  const HttpServer::Pages& pages_;
  boost::beast::flat_buffer buffer_;
  http::request<http::empty_body> request_;
  http::response<http::string_body> response_;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(const Tcp::endpoint& endpoint, Pages pages, std::function<void()> tick)
      : pages_(std::move(pages)), tick_(std::move(tick)), acceptor_(context_, endpoint) {
    address_ = (std::ostringstream() << "http://" << acceptor_.local_endpoint()).str();
    accept();
    scheduleTick();
    thread_ = std::jthread([this] { run(); });
  }
  ~Listener() { context_.stop(); }

  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  /// A fault in monitoring must not end the program.
  void run() {
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::exception& error) {
        if (faultLog_.allow()) logError(std::string("monitoring: ") + error.what());
      }
    }
  }

  void accept() {
    acceptor_.async_accept([this](Error error, Tcp::socket socket) {
      pause_.expires_after(error ? kPauseAfterError : kPause);
      pause_.async_wait([this](Error /*error*/) { accept(); });
      if (!error) admit(std::move(socket));
    });
  }

  void admit(Tcp::socket socket) {
    std::erase_if(open_, [](const auto& exchange) { return exchange.expired(); });
    if (open_.size() == kMaxConnections) {
      open_.front().lock()->close();
      open_.pop_front();
    }
    const auto exchange = std::make_shared<Exchange>(std::move(socket), pages_);
    open_.push_back(exchange);
    exchange->start();
  }

  void scheduleTick() {
    ticker_.expires_after(kTick);
    ticker_.async_wait([this](Error /*error*/) {
      scheduleTick();
      tick_();
    });
  }

  Pages pages_;
  std::function<void()> tick_;
  asio::io_context context_;
  Tcp::acceptor acceptor_;
  asio::steady_timer pause_{context_}, ticker_{context_};
  std::deque<std::weak_ptr<Exchange>> open_;
  RateLimit faultLog_;
  std::string address_;
  std::jthread thread_;
};

HttpServer::HttpServer(const std::string& host, uint16_t port, Pages pages, std::function<void()> tick) {
  try {
    listener_ = std::make_unique<Listener>(Tcp::endpoint(asio::ip::make_address(host), port), std::move(pages),
                                           std::move(tick));
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot serve HTTP on port " + std::to_string(port) + " of " + host + ": " +
                             error.code().message());
  }
}

HttpServer::~HttpServer() = default;

std::string HttpServer::address() const { return listener_->address(); }

}  // namespace hairtrigger
