#include "protocol/receiver.hpp"

#include <fmt/format.h>

namespace hairtrigger {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kBacklogBytes = 4 * Socket::kQueueBytes;  // covers ZeroMQ's queue and the kernel's
constexpr size_t kPausedBacklogBytes = size_t{1} << 30;    // and the sender's, with messages far above the typical
constexpr std::chrono::duration<double> kLongestAnswer{2};
constexpr std::chrono::seconds kLongestQuiet{1};

bool isPort(std::string_view text) {
  return text.size() <= 5 && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

// An XSUB, because a SUB that unsubscribes discards what it has queued.
Receiver::Receiver(std::string endpoint, LinkOptions options)
    : endpoint_(std::move(endpoint)), options_(std::move(options)) {
  const bool subscribes = options_.pattern == Pattern::pubSub;
  connections_.emplace(socket_.emplace(subscribes ? zmq::socket_type::xsub : zmq::socket_type::pull, options_));
  (*socket_)->set(zmq::sockopt::maxmsgsize, int64_t{kMaxFrameBytes});
  if (subscribes) subscribe(true);
  socket_->connect(endpoint_);
}

void Receiver::subscribe(bool on) {
  for (const std::string& topic : options_.topics.empty() ? std::vector<std::string>{""} : options_.topics) {
    (*socket_)->send(zmq::buffer((on ? '\1' : '\0') + topic));
  }
}

std::optional<Arrival> Receiver::receive() {
  if (tick_) tick_();
  if (!socket_) return std::nullopt;
  Socket& socket = *socket_;
  const auto frame = std::make_shared<zmq::message_t>();
  if (!socket->recv(*frame)) {
    watchConnection();
    return std::nullopt;
  }
  if (options_.pattern == Pattern::pushPull) {
    const char* port = zmq_msg_gets(frame->handle(), kPauseProperty);
    pausePort_ = port != nullptr && isPort(port) ? port : "";
  }
  const bool hasTopic = frame->more() && frame->size() <= kMaxTopicBytes;
  Arrival arrival{.topic = hasTopic ? frame->to_string() : "", .content = {}};
  size_t frames = 1;
  while (frame->more() && socket->recv(*frame)) ++frames;
  arrival.bytes = frame->size();

  if (frames != 2) {
    arrival.content = Refusal{Rejection::badFraming, fmt::format("it has {} frame(s), not 2", frames)};
  } else if (!hasTopic) {
    arrival.content = Refusal{Rejection::badFraming, "its topic is too long"};
  } else if (arrival.bytes > options_.maxMessageBytes) {
    arrival.content = tooLarge("it", arrival.bytes, options_.maxMessageBytes);
  } else {
    arrival.content = decode({{frame->data<uint8_t>(), arrival.bytes}, frame});
  }
  const auto* message = std::get_if<Message>(&arrival.content);
  const bool isEvent = message != nullptr && std::holds_alternative<EventView>(message->body);
  // Events count for the whole link, so a gap means nothing to one who takes only some of its topics.
  const bool counted = message != nullptr && (!isEvent || options_.topics.empty());
  arrival.missedBefore = sequence_.missedBefore(arrival.topic, isEvent, counted ? message->sequence : 0);
  return arrival;
}

void Receiver::watchConnection() {
  using enum Connections::Greeting;
  const auto greeting = connections_->update();
  const bool givenUp = connections_->givenUp();
  if (givenUp) {
    options_.warn(fmt::format("{} sent a frame that is not ZeroMQ's, or is over {} MiB; connecting again", endpoint_,
                              kMaxFrameBytes >> 20));
  }
  if (greeting != none && !std::exchange(warned_, greeting != succeeded) && warned_) {
    options_.warn(
        fmt::format("{} does not accept this connection: check the keys and socket types of both ends", endpoint_));
  }
  if (greeting == refused || givenUp) {
    zmq_disconnect((*socket_)->handle(), endpoint_.c_str());  // fails if ZeroMQ has already forgotten it
    socket_->connect(endpoint_);
  }
}

void Receiver::run(const std::function<bool(Arrival)>& handle, const std::stop_token& stop,
                   std::chrono::duration<double> patience, std::function<void()> tick) {
  tick_ = std::move(tick);
  std::optional<Arrival> arrival;
  while (!stop.stop_requested()) {
    arrival = receive();
    if (arrival && !handle(std::move(*arrival))) return;
  }

  // Empty the socket first: writing to a sender that has closed resets the connection, and loses what is still in it.
  Backlog backlog;
  const bool subscribes = options_.pattern == Pattern::pubSub;
  if (subscribes || !leave(backlog, patience)) takeQueued(backlog);
  if (subscribes) subscribe(false);
  for (; !backlog.empty(); backlog.pop_front()) {
    if (!handle(std::move(backlog.front()))) return;
  }
  // The time that the handler took does not count, so that it sees what the sender had queued.
  const bool unchecked = !subscribes && socket_ && connected();
  const auto deadline = Clock::now() + (unchecked ? Socket::kWait : patience);
  while ((arrival = receive()) && handle(std::move(*arrival))) {
    if (Clock::now() < deadline) continue;
    options_.warn(fmt::format("{} has not stopped sending, so messages on their way may be lost", endpoint_));
    return;
  }
}

bool Receiver::connected() {
  connections_->update();
  return connections_->anyPeerOpen();
}

void Receiver::takeQueued(Backlog& backlog) {
  const auto deadline = Clock::now() + Socket::kWait;
  std::optional<Arrival> arrival;
  for (size_t bytes = 0; bytes < kBacklogBytes && Clock::now() < deadline && (arrival = receive());) {
    bytes += arrival->bytes + sizeof(Arrival);
    backlog.push_back(std::move(*arrival));
  }
}

/// Closes the socket, if the sender pauses. Nothing is handled meanwhile, since the sender's other receivers wait too.
bool Receiver::leave(Backlog& backlog, std::chrono::duration<double> patience) {
  if (auto first = pausePort_.empty() ? receive() : std::nullopt) backlog.push_back(std::move(*first));
  if (pausePort_.empty() || !connected()) return false;
  PauseRequest pause(endpoint_, pausePort_, options_);
  const auto deadline = Clock::now() + std::min(kLongestAnswer, patience / 2);
  while (pause.state() == PauseRequest::State::unanswered) {
    if (tick_) tick_();
    if (!connected() || Clock::now() > deadline) return false;
  }
  takeAll(backlog, pause);
  connections_.reset();
  socket_.reset();  // before the pause ends
  return true;
}

/// The sender is flushed only when all its receivers have their messages. If one is stuck, quiet has to do.
void Receiver::takeAll(Backlog& backlog, PauseRequest& pause) {
  const auto start = Clock::now();
  auto latest = start;
  for (size_t bytes = 0; bytes < kPausedBacklogBytes && Clock::now() < start + kLongestPause - kLongestQuiet;) {
    const bool over = pause.state() == PauseRequest::State::flushed || Clock::now() > latest + kLongestQuiet;
    if (auto arrival = receive()) {
      latest = Clock::now();
      bytes += arrival->bytes + sizeof(Arrival);
      backlog.push_back(std::move(*arrival));
    } else if (over && connections_->allRead()) {
      return;
    }
  }
  options_.warn(fmt::format("{} had more queued than one pause can take, so messages may be lost", endpoint_));
}

}  // namespace hairtrigger
