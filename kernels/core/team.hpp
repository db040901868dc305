// A stage is written once, against a team: a thread block on the GPU (cuda/block_team.cuh), plain loops here.
//
// Several teams may run a stage on one event. Every member of a team runs the stage's code, so code outside the loops
// must take the same path in all members and write nothing that they share. No loop promises an order.
#pragma once

#include <utility>

#include "kernels/core/lanes.hpp"

namespace hairtrigger {

/// What a stage has unless it says otherwise.
struct Stage {
  static constexpr uint32_t kThreads = 256;  ///< of a team on the GPU
  static constexpr uint32_t kTeamsPerMultiprocessor = 4;
  static constexpr bool kOneTeam = false;  ///< for each event
  struct Shared {};                        ///< a team's fast memory, uninitialised
};

template <class RealType>
struct SerialTeam {
  using Real = RealType;

  /// How many teams work on this event.
  [[nodiscard]] HOST_DEVICE uint32_t teams() const { return 1; }

  /// The members share out the items, then wait for each other.
  template <class Body>
  HOST_DEVICE void forEach(uint32_t count, Body body) {
    for (uint32_t i = 0; i < count; ++i) body(i);
  }

  /// The members of all the event's teams share out the items. Nobody waits.
  template <class Body>
  HOST_DEVICE void forShare(uint32_t count, Body body) {
    forEach(count, body);
  }

  /// The event's teams share out the tasks; all members of a team run each of its tasks.
  template <class Body>
  HOST_DEVICE void forTasks(uint32_t count, Body body) {
    forEach(count, body);
  }

  /// One member runs it; the others wait.
  template <class Body>
  HOST_DEVICE void once(Body body) {
    body();
  }

  /// Every member reads the value before any goes on, perhaps to change it.
  HOST_DEVICE uint32_t agree(const uint32_t& value) { return value; }

  /// Replaces each count by the sum of those before it. Returns the total, which also goes to counts[size].
  HOST_DEVICE uint32_t scan(uint32_t* counts, uint32_t size) {
    return counts[size] = scan(
               size, [=](uint32_t i) { return counts[i]; }, [=](uint32_t i, uint32_t before) { counts[i] = before; });
  }

  /// Calls store(i, the sum of countOf before i) for each i, and returns the total.
  template <class CountOf, class Store>
  HOST_DEVICE uint32_t scan(uint32_t size, CountOf countOf, Store store) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < size; ++i) store(i, std::exchange(total, total + countOf(i)));
    return total;
  }

  /// Adds up the members' own amounts. All members call it; nobody waits.
  template <class T>
  HOST_DEVICE void addUp(T& total, uint32_t amount) {
    total += amount;
  }

  // Atomic operations on integers. Those with a result give the old value.

  template <class T>
  HOST_DEVICE static T add(T& target, T amount) {
    return std::exchange(target, target + amount);
  }
  /// add(count, 1), for a counter that is the same in all members.
  HOST_DEVICE static uint32_t append(uint32_t& count) { return count++; }
  /// list[append(count)] = item if the condition holds. The list must have room either way.
  HOST_DEVICE static void appendIf(bool condition, uint32_t& count, uint32_t* list, uint32_t item) {
    list[count] = item;
    count += condition;
  }
  /// link = exchange(head, item) if the condition holds.
  HOST_DEVICE static void pushIf(bool condition, uint32_t& head, uint32_t& link, uint32_t item) {
    const uint32_t old = head;
    link = pick(condition, old, link);
    head = pick(condition, item, old);
  }
  HOST_DEVICE static uint32_t exchange(uint32_t& target, uint32_t value) { return std::exchange(target, value); }
  HOST_DEVICE static uint32_t replaceIf(uint32_t& target, uint32_t expected, uint32_t value) {
    return target == expected ? std::exchange(target, value) : target;
  }
  template <class T>
  HOST_DEVICE static void lower(T& target, T value) {
    target = lesser(target, value);
  }
  HOST_DEVICE static void raise(uint32_t& target, uint32_t value) { target = greater(target, value); }
  HOST_DEVICE static void setBits(uint32_t& target, uint32_t bits) { target |= bits; }
  HOST_DEVICE static void poke(uint32_t& target, uint32_t value) { target = value; }
  template <class T>
  HOST_DEVICE static T peek(const T& target) {
    return target;
  }
};

}  // namespace hairtrigger
