#include "protocol/sender.hpp"

#include <fmt/format.h>
#include <hairtrigger_generated.h>

namespace hairtrigger {
namespace {

constexpr uint64_t kSendsBetweenNews = 1024;
constexpr std::chrono::milliseconds kFlushStep{2};

/// ZeroMQ reports success for a message that nobody has subscribed to, or whose peer has just gone. It then releases
/// the message within the call, whereas one on its way is released by the I/O thread.
thread_local bool releasedOnThisThread = false;

bool isEvent(const Buffer& message) { return wire::GetMessage(message.bytes.data())->body_type() == wire::Body::Event; }

}  // namespace

/// Keeps a message alive for ZeroMQ.
struct Sender::Parcel {
  Buffer message;
  std::atomic<size_t>* queued = nullptr;

  static void release(void* /*bytes*/, void* self) {
    const std::unique_ptr<Parcel> parcel(static_cast<Parcel*>(self));
    --*parcel->queued;
    releasedOnThisThread = true;
  }
};

Sender::Sender(const std::string& endpoint, const LinkOptions& options)
    : pattern_(options.pattern),
      socket_(pattern_ == Pattern::pubSub ? zmq::socket_type::xpub : zmq::socket_type::push, options) {
  const std::scoped_lock lock(mutex_);
  options.access.check(End::binds, endpoint);
  if (pattern_ == Pattern::pubSub) socket_->set(zmq::sockopt::xpub_nodrop, true);
  std::string noPauses;
  try {
    if (pattern_ == Pattern::pushPull) offerPauses(endpoint, options);
  } catch (const std::exception& error) {
    noPauses = error.what();  // a fault of the endpoint itself is better told by its own bind
  }
  socket_.bind(endpoint);
  endpoint_ = socket_->get(zmq::sockopt::last_endpoint);
  if (!noPauses.empty())
    options.warn(fmt::format("a receiver that leaves {} may lose messages: {}", endpoint_, noPauses));
}

void Sender::offerPauses(const std::string& endpoint, const LinkOptions& options) {
  pauses_.emplace(endpoint, options, [this] { return flushed(); });
  const std::string property = fmt::format("{}:{}", kPauseProperty, pauses_->port());
  if (zmq_setsockopt(socket_->handle(), kMetadataOption, property.c_str(), property.size()) != 0) {
    throw std::runtime_error("this libzmq lacks ZMQ_METADATA");
  }
}

bool Sender::awaitReceiver() {
  const std::scoped_lock lock(mutex_);
  return pollReceiver();
}

bool Sender::pollReceiver() {
  // An XPUB is always writable; a subscription makes it readable.
  const short event = pattern_ == Pattern::pubSub ? ZMQ_POLLIN : ZMQ_POLLOUT;
  zmq::pollitem_t item{.socket = socket_->handle(), .fd = 0, .events = event, .revents = 0};
  return zmq::poll(&item, 1, Socket::kWait) > 0;
}

bool Sender::isWanted(std::string_view topic) {
  const std::scoped_lock lock(mutex_);
  takeNews();
  return pattern_ == Pattern::pushPull ||
         std::ranges::any_of(subscriptions_, [&](const auto& prefix) { return topic.starts_with(prefix); });
}

bool Sender::trySend(std::string_view topic, const Buffer& message) {
  if (post(topic, message, zmq::send_flags::none)) return true;
  std::this_thread::sleep_for(kFlushStep);  // without the lock, which a pause needs
  return false;
}

bool Sender::offer(std::string_view topic, const Buffer& message) {
  return post(topic, message, zmq::send_flags::dontwait);
}

// ZeroMQ looks for room at the first frame, and only in the queues of that topic's subscribers. A queue counts whole
// messages, so the second frame always fits, and a failure leaves no half of a message behind.
bool Sender::post(std::string_view topic, const Buffer& message, zmq::send_flags flags) {
  const std::scoped_lock lock(mutex_);
  const bool pushes = pattern_ == Pattern::pushPull, waits = flags == zmq::send_flags::none;
  if (pushes || posts_++ % kSendsBetweenNews == 0) takeNews();
  const bool shared = pushes && connections_.count() > 1;
  if (shared) sent_ = {};
  uint64_t& sent = sent_.of(topic, isEvent(message));
  const uint64_t sequence = shared ? 0 : sent + 1;
  if (!waits) sent = sequence;
  if (pauses_ && pauses_->paused()) return false;
  setSequence(message, sequence);
  if (!socket_->send(zmq::buffer(topic), flags | zmq::send_flags::sndmore)) return false;

  std::atomic<size_t>& queued = queued_[std::string(topic)];
  ++queued;
  zmq::message_t frame(message.bytes.data(), message.bytes.size(), Parcel::release, new Parcel{message, &queued});
  releasedOnThisThread = false;
  if (socket_->send(frame, flags) && !releasedOnThisThread) {
    sent = sequence;
    return true;
  }
  if (waits) {
    pollReceiver();
    takeNews();
  }
  return false;
}

bool Sender::send(std::string_view topic, const Buffer& message, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (trySend(topic, message)) return true;
  }
  return false;
}

void Sender::flush(const std::stop_token& stop) {
  for (int empty = 0; empty < Socket::kEmptyLooks && !stop.stop_requested();) {
    std::this_thread::sleep_for(kFlushStep);
    empty = flushed() ? empty + 1 : 0;
  }
}

bool Sender::flushed() {
  const std::scoped_lock lock(mutex_);
  takeNews();
  return std::ranges::all_of(queued_, [](const auto& topic) { return topic.second == 0; }) && connections_.allSent();
}

size_t Sender::queued(std::string_view topic) const {
  const std::scoped_lock lock(mutex_);
  const auto found = queued_.find(topic);
  return found == queued_.end() ? 0 : found->second.load();
}

/// Reads what has piled up about subscriptions and connections.
void Sender::takeNews() {
  zmq::message_t frame;
  // Asking also lets ZeroMQ free the queue of a peer that has gone.
  while ((socket_->get(zmq::sockopt::events) & ZMQ_POLLIN) != 0 && socket_->recv(frame)) {
    // An XPUB reports the first subscription to a prefix, and the end of the last.
    const std::string news = frame.to_string();
    if (news.starts_with('\1')) subscriptions_.insert(news.substr(1));
    if (news.starts_with('\0')) subscriptions_.erase(news.substr(1));
  }
  connections_.update();
}

}  // namespace hairtrigger
