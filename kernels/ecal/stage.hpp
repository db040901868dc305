#pragma once

#include "kernels/core/team.hpp"
#include "kernels/work.hpp"

namespace hairtrigger::ecal {

/// What the ECAL's stages see of an event.
struct Scene {
  const Settings& settings;
  const Tables& tables;
  const Work& work;
};

/// Calls Derived::process for an event with ECAL data; its batch may hold others.
template <class Derived>
struct EcalStage : Stage {  // NOLINT(bugprone-crtp-constructor-accessibility): stages are aggregates
  static constexpr Subdetectors kServes = kEcal;

  template <class Team, class OwnShared>
  HOST_DEVICE static void run(Team& team, OwnShared& shared, const Context& context, const hairtrigger::Work& work) {
    if (work.ecal.channels > 0) Derived::process(team, shared, Scene{context.settings.ecal, context.ecal, work.ecal});
  }
};

}  // namespace hairtrigger::ecal
