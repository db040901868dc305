// The end of a link that binds and sends. It drops nothing: an absent or slow receiver holds it back.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <stop_token>

#include "protocol/connections.hpp"
#include "protocol/pause.hpp"
#include "protocol/sequence.hpp"

namespace hairtrigger {

class Sender {
 public:
  Sender(const std::string& endpoint, const LinkOptions& options);

  /// As bound, with any wildcard filled in.
  [[nodiscard]] const std::string& endpoint() const { return endpoint_; }

  /// Waits up to Socket::kWait for a receiver.
  bool awaitReceiver();

  /// Whether anyone has subscribed to the topic. Always true for a PUSH socket.
  bool isWanted(std::string_view topic);

  /// Writes the next sequence number into the message and sends it without a copy; it must not change while
  /// the link holds a reference. False if nobody took it within about Socket::kWait. While a PUSH socket has
  /// several receivers the number is 0, since each of them would see gaps.
  bool trySend(std::string_view topic, const Buffer& message);

  /// As trySend, but never waits. A message that is lost uses up its number, so that the loss shows as a gap.
  bool offer(std::string_view topic, const Buffer& message);

  /// Tries until it succeeds, or is stopped.
  bool send(std::string_view topic, const Buffer& message, const std::stop_token& stop);

  /// Waits until the receivers' side has all that was sent. Call this last, because ZeroMQ's linger is not enough:
  /// a receiver that is behind discards what is in an ipc socket's buffer when its peer closes.
  void flush(const std::stop_token& stop);

  /// The topic's messages that were accepted and are still in ZeroMQ's queue.
  [[nodiscard]] size_t queued(std::string_view topic) const;

 private:
  struct Parcel;

  void offerPauses(const std::string& endpoint, const LinkOptions& options);
  bool post(std::string_view topic, const Buffer& message, zmq::send_flags flags);
  bool pollReceiver();
  void takeNews();
  bool flushed();

  /// By topic. They outlive the socket, whose closing releases messages.
  std::map<std::string, std::atomic<size_t>, std::less<>> queued_;
  Pattern pattern_;
  mutable std::mutex mutex_;  ///< shares the socket with the thread of pauses_
  Socket socket_;
  Connections connections_{socket_};
  std::string endpoint_;
  std::set<std::string, std::less<>> subscriptions_;
  SequenceCounts sent_;
  uint64_t posts_ = 0;
  std::optional<PauseServer> pauses_;
};

}  // namespace hairtrigger
