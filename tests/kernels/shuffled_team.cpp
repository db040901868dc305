// Shows without a GPU whether a result depends on the order in which threads run.
#include <algorithm>
#include <numeric>
#include <random>

#include "kernels/cpu/host_device.hpp"
#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

class ShuffledTeam : public SerialTeam<float> {
 public:
  template <class Body>
  void forEach(uint32_t count, Body body) {
    for (const uint32_t i : shuffled(count)) body(i);
  }

  template <class First, class... Later>
  void forEachInSteps(uint32_t count, First first, Later... later) {
    forEach(count, [&](uint32_t i) { takeSteps(i, first(i), later...); });
  }

  template <class Body>
  void forShare(uint32_t count, Body body) {
    forEach(count, body);
  }

  template <class Body>
  void forTasks(uint32_t count, Body body) {
    forEach(count, body);
  }

 private:
  [[gnu::noinline]] std::vector<uint32_t> shuffled(uint32_t count) {
    std::vector<uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::shuffle(order, random_);
    return order;
  }

  std::minstd_rand random_{1};
};

}  // namespace

std::unique_ptr<Engine> makeShuffledEngine(const Settings& settings, float room, const Detector& conditions) {
  return makeEngine(std::make_unique<HostDevice<ShuffledTeam>>(conditions, settings, 1, true), Backend::cpu, "",
                    {.room = room});
}

Outcome BackendTest::reconstruct(const EventView& event, const Detector& conditions, const Settings& settings) {
  Outcome outcome = run(*engineWith(settings, conditions), event);
  EXPECT_TRUE(sameBytes(outcome, run(*makeShuffledEngine(settings, 1, conditions), event)));
  return outcome;
}

}  // namespace hairtrigger::test
