// Runs the stages as kernels. Counts stay on the device, so the same launches serve every batch.
#pragma once

#include "kernels/cuda/runtime.cuh"
#include "kernels/work.hpp"

namespace hairtrigger {

/// A batch in device memory starts with this; its events' Work follows.
struct alignas(128) BatchHeader {
  Divisor events;
};

struct LaunchPlan {
  const Context* hostContext;
  const Context* context;
  const BatchHeader* batch;
  uint32_t maxBatch;
  uint32_t multiprocessors;
};

View<const char*> kernelNames();
bool isNeeded(size_t stage, uint32_t subdetectors, const Context& context);
bool runsAside(size_t stage);

/// cudaSuccess if this program has code for the current GPU.
cudaError_t checkKernels();

void launchStage(size_t stage, const LaunchPlan& plan, cudaStream_t stream);

}  // namespace hairtrigger
