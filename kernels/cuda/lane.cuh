// A CUDA stream with device memory for one batch, and the graphs of the stages.
#pragma once

#include "kernels/cuda/launch.cuh"

namespace hairtrigger {

/// Bytes for a batch.
struct BatchSize {
  size_t events, input, arrays, output;

  [[nodiscard]] size_t deviceBytes() const { return input + arrays; }
};

/// What a stream's buffers share, since the stream runs their batches one after the other.
struct Lane {
  BatchSize size;
  CudaMemory input = deviceMemory(size.input);
  CudaMemory arrays = deviceMemory(size.arrays);
  CudaStream stream = cudaStream();
  LaunchPlan plan;
  std::array<CudaGraphExec, kPixelsAndEcal + 1> graphs;  ///< for each set of subdetectors that a batch may hold

  Lane(const BatchSize& batchSize, const Context& hostContext, const Context* context, uint32_t multiprocessors)
      : size(batchSize),
        plan{&hostContext, context, reinterpret_cast<const BatchHeader*>(input.get()),
             static_cast<uint32_t>(size.events), multiprocessors} {
    const CudaGraph pixels = capture(kPixels);
    const CudaGraph ecal = capture(kEcal);
    const auto both = make<CudaGraph>("joining graphs", [](cudaGraph_t* handle) { return cudaGraphCreate(handle, 0); });
    for (cudaGraph_t branch : {pixels.get(), ecal.get()}) {
      cudaGraphNode_t node = nullptr;
      check(cudaGraphAddChildGraphNode(&node, both.get(), nullptr, 0, branch), "joining graphs");
    }
    graphs = {nullptr, instantiate(pixels), instantiate(ecal), instantiate(both)};
  }

  CudaGraph capture(Subdetectors subdetector) const {
    const CudaStream side = cudaStream();
    const CudaEvent mark = cudaEvent(cudaEventDisableTiming);
    const auto follow = [&](const CudaStream& waiting, const CudaStream& leading) {
      check(cudaEventRecord(mark.get(), leading.get()), "capturing the graph");
      check(cudaStreamWaitEvent(waiting.get(), mark.get()), "capturing the graph");
    };
    check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal), "capturing the graph");
    follow(side, stream);
    for (size_t stage = 0; stage < kernelNames().size(); ++stage) {
      if (!isNeeded(stage, subdetector, *plan.hostContext)) continue;
      if (runsAside(stage)) follow(side, stream);
      launchStage(stage, plan, (runsAside(stage) ? side : stream).get());
    }
    follow(stream, side);
    return make<CudaGraph>("capturing the graph",
                           [&](cudaGraph_t* handle) { return cudaStreamEndCapture(stream.get(), handle); });
  }

  CudaGraphExec instantiate(const CudaGraph& captured) const {
    auto graph = make<CudaGraphExec>(
        "building the graph", [&](cudaGraphExec_t* handle) { return cudaGraphInstantiate(handle, captured.get()); });
    check(cudaGraphUpload(graph.get(), stream.get()), "uploading the graph");
    return graph;
  }
};

}  // namespace hairtrigger
