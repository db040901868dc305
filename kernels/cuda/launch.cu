#include "kernels/cuda/launch.cuh"

#include "kernels/cuda/block_team.cuh"
#include "kernels/stages.hpp"

namespace hairtrigger {
namespace {

template <class S>
constexpr uint32_t kResidentTeams =
    S::kOneTeam ? 1 : std::min(S::kTeamsPerMultiprocessor, kCompiledFor.threadsPerMultiprocessor / S::kThreads);

/// Blocks are dealt to the events in turn: a lone event gets the whole GPU.
template <class S>
__global__ void __launch_bounds__(S::kThreads, kResidentTeams<S>)
    runStage(const Context* __restrict__ context, const BatchHeader* __restrict__ batch) {
  static_assert(sizeof(typename S::Shared) - S::kOptionalBytes <= kCompiledFor.sharedBytes);
  extern __shared__ __align__(128) std::byte shared[];
  const BatchHeader header = *batch;
  const uint32_t index = blockIdx.x / header.events;
  const uint32_t event = blockIdx.x - index * header.events.value;
  if (S::kOneTeam && index > 0) return;
  BlockTeam<S::kThreads> team(index, S::kOneTeam ? 1 : (gridDim.x - event + header.events.value - 1) / header.events);
  S::run(team, *reinterpret_cast<typename S::Shared*>(shared), *context,
         reinterpret_cast<const Work*>(batch + 1)[event]);
}

template <class S>
void launch(const LaunchPlan& plan, cudaStream_t stream) {
  cudaFuncAttributes code{};
  check(cudaFuncGetAttributes(&code, runStage<S>), "sizing a kernel");
  // A card may run code that was compiled for an older one.
  const size_t shared = std::min(sizeof(typename S::Shared), Architecture::of(code.ptxVersion).sharedBytes);
  check(cudaFuncSetAttribute(runStage<S>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared), "sizing a kernel");
  int resident = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, runStage<S>, S::kThreads, shared), "sizing a kernel");
  const uint32_t filling = plan.multiprocessors * std::min(static_cast<uint32_t>(resident), S::kTeamsPerMultiprocessor);
  const uint32_t blocks = S::kOneTeam ? plan.maxBatch : std::max(plan.maxBatch, filling);
  runStage<S><<<blocks, S::kThreads, shared, stream>>>(plan.context, plan.batch);
  check(cudaGetLastError(), S::kName);
}

}  // namespace

View<const char*> kernelNames() { return Stages::kNames; }

bool isNeeded(size_t stage, uint32_t subdetectors, const Context& context) {
  return Stages::isNeeded(stage, subdetectors, context);
}

bool runsAside(size_t stage) { return Stages::kAside.at(stage); }

cudaError_t checkKernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, runStage<Prepare>);
}

void launchStage(size_t stage, const LaunchPlan& plan, cudaStream_t stream) {
  Stages::forEach([&]<class S>(S /*stage*/, size_t index) {
    if (index == stage) launch<S>(plan, stream);
  });
}

}  // namespace hairtrigger
