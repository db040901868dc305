// A stage is written once, against a team: a thread block on the GPU (cuda/block_team.cuh), plain loops here.
//
// Several teams may run a stage on one event. Every member of a team runs the stage's code, so code outside the loops
// must take the same path in all members and write nothing that they share. No loop promises an order.
#pragma once

#include <new>
#include <utility>

#include "kernels/core/lanes.hpp"

namespace hairtrigger {

struct Context;

/// What a stage has unless it says otherwise.
struct Stage {
  static constexpr Subdetectors kServes = kPixels;
  static bool isUsed(const Context& /*context*/) { return true; }

  static constexpr uint32_t kThreads = 256;  ///< of a team on the GPU
  static constexpr uint32_t kTeamsPerMultiprocessor = 4;
  static constexpr bool kOneTeam = false;  ///< for each event
  static constexpr bool kAside = false;    ///< only later stages that also run aside wait for it
  struct Shared {};                        ///< a team's fast memory, uninitialised

  /// Of Shared, the last so many bytes may be missing: those past the team's kMostSharedBytes.
  static constexpr size_t kOptionalBytes = 0;
};

/// One item's way through the steps of forEachInSteps.
template <class Value, class Next, class... Later>
HOST_DEVICE void takeSteps(uint32_t i, const Value& value, Next next, Later... later) {
  if constexpr (sizeof...(later) > 0) {
    takeSteps(i, next(i, value), later...);
  } else {
    next(i, value);
  }
}

template <class RealType>
struct SerialTeam {
  using Real = RealType;
  static constexpr size_t kMostSharedBytes = ~size_t{0};

  /// How many teams work on this event.
  [[nodiscard]] HOST_DEVICE uint32_t teams() const { return 1; }

  /// The members share out the items, then wait for each other.
  template <class Body>
  HOST_DEVICE void forEach(uint32_t count, Body body) {
    for (uint32_t i = 0; i < count; ++i) body(i);
  }

  /// forEach in steps: second(i, first(i)), and so on. Here each step runs on a few items before the next does, since a
  /// core overlaps the items of a short loop and only waits in a long one.
  template <class First, class... Later>
  HOST_DEVICE void forEachInSteps(uint32_t count, First first, Later... later) {
    for (uint32_t start = 0; start < count; start += kStepItems) {
      stepAll(start, lesser(count - start, kStepItems), [&](uint32_t i) { return first(start + i); }, later...);
    }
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

  /// Until all members are here.
  HOST_DEVICE void wait() {}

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
    UNROLLED for (uint32_t i = 0; i < size; ++i) store(i, std::exchange(total, total + countOf(i)));
    return total;
  }

  /// Adds up the members' own amounts. All members call it; nobody waits.
  template <class T, class Amount>
  HOST_DEVICE void addUp(T& total, Amount amount) {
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
  HOST_DEVICE static uint32_t setBits(uint32_t& target, uint32_t bits) { return std::exchange(target, target | bits); }
  HOST_DEVICE static void poke(uint32_t& target, uint32_t value) { target = value; }
  template <class T>
  HOST_DEVICE static T peek(const T& target) {
    return target;
  }

 private:
  static constexpr uint32_t kStepItems = 16;

  template <class Make, class Next, class... Later>
  HOST_DEVICE static void stepAll(uint32_t start, uint32_t count, Make make, Next next, Later... later) {
    using Made = decltype(make(0U));
    union Slot {  // leaves the array uninitialised
      Slot() {}   // NOLINT(modernize-use-equals-default)
      Made value;
    };
    std::array<Slot, kStepItems> made;
    for (uint32_t i = 0; i < count; ++i) new (&made[i].value) Made(make(i));
    const auto step = [&](uint32_t i) { return next(start + i, made[i].value); };
    if constexpr (sizeof...(later) > 0) {
      stepAll(start, count, step, later...);
    } else {
      for (uint32_t i = 0; i < count; ++i) step(i);
    }
  }
};

}  // namespace hairtrigger
