// The key, unit, range and meaning of each setting that is not physics.
#include "config/config.hpp"
#include "config/keys.hpp"

namespace hairtrigger {

// clang-format off
Keys serviceKeys(Config& config) {
  auto& service = config.service;
  auto& engine = config.engine;
  return {
    text("input.endpoint", service.inputEndpoints, "The ZeroMQ endpoints that the daemon connects to for events."),
    orEmpty(text("input.ecal_endpoint", service.ecalEndpoints, "Endpoints that carry the ECAL data, if those of input.endpoint carry only the pixels'.")),
    number("input.join_seconds", service.joinSeconds, "s", {0.05, 3600}, "How long one detector's data wait for the other's."),
    choice("input.overload", service.overload, {"hold", "shed"}, "With a full input queue, whether senders are held back or events are rejected."),
    choice("input.socket", service.inputSocket, {"sub", "pull"}, "The type of the input sockets."),
    number("input.queue_mib", service.inputQueueMiB, "MiB", {1, 65536}, "Events that may wait for the engine before the senders are held back."),
    number("input.max_message_bytes", service.maxMessageBytes, "bytes", {1024, 64U << 20}, "A larger message is rejected as too_large."),

    text("output.endpoint", service.outputEndpoints, "The ZeroMQ endpoints that the daemon binds for results. Each result goes to one of them."),
    choice("output.socket", service.outputSocket, {"pub", "push"}, "The type of the output socket."),
    choice("output.content", config.resultContent, {"objects", "decision"}, "What a result holds under the topic result; each stream has a content of its own."),
    toggle("output.hits", engine.keepHits, "Whether results hold every pixel hit and every ECAL hit."),
    number("output.queue_mib", service.outputQueueMiB, "MiB", {1, 65536}, "Results that may wait for a consumer before the engine is held back."),

    toggle("access.trusted_network", service.access.trustedNetwork, "Allows addresses other than loopback without CURVE, to anyone who can reach them."),
    path("access.secret_key", service.access.secretKeyFile, "The file of this daemon's secret CURVE key."),
    path("access.allowed_keys", service.access.allowedKeysFile, "A file of the public keys that may take results. With it, tcp outputs use CURVE."),
    path("access.server_keys", service.access.serverKeysFile, "A file of the sources' public keys. With it, tcp inputs use CURVE."),

    path("state.folder", service.stateFolder, "Holds the configurations used, the error stream and the section summaries; empty for $STATE_DIRECTORY, else ~/.local/state/hairtrigger."),
    number("errors.max_mib", service.errorMiB, "MiB", {1, 1 << 24}, "The error stream on disk, of which each fault gets a share; further events are counted as not stored."),
    orEmpty(text("errors.ignore", service.harmlessFlags, "Status flags that do not send an event to the error stream.")),
    number("sections.linger_seconds", service.lingerSeconds, "s", {0, 3600}, "A luminosity section ends this long after its last event, if a later one has begun."),
    number("sections.idle_seconds", service.idleSeconds, "s", {0.05, 86400}, "The newest section ends this long after its last event."),
    number("sections.max_mib", service.sectionMiB, "MiB", {1, 1 << 24}, "The summaries on disk; the oldest are deleted."),

    number("shutdown.drain_seconds", service.drainSeconds, "s", {0.5, 3600}, "How long the daemon works on after SIGTERM; what is left then is counted as abandoned."),
    text("monitoring.address", service.monitoringAddress, "The numeric address of the status page, /healthz and /metrics; any but loopback needs access.trusted_network."),
    number("monitoring.port", service.monitoringPort, "", {0, 65535}, "Their port; 0 picks a free one."),
    number("monitoring.sample_rate", service.sampleRate, "Hz", {0, 1000}, "The most events sampled for the occupancy, vertex z and the event display; 0 turns these off."),
    number("monitoring.sample_share", service.sampleShare, "", {0, 1}, "The largest share of the events that is sampled."),
    number("monitoring.occupancy_events", service.occupancyEvents, "events", {20, 100000}, "The occupancy is that of the latest samples: between half of this number and all of it."),
    number("monitoring.status_seconds", service.statusSeconds, "s", {0.1, 86400}, "The time between the log's lines of counts."),

    choice("engine.backend", engine.backend, {"auto", "cpu", "cuda"}, "Where events are reconstructed; auto takes the GPU if there is one."),
    number("engine.threads", engine.threads, "", {0, 1024}, "Threads of the CPU back end; 0 takes every core that the process may use."),
    number("engine.streams", engine.streams, "", {0, 64}, "CUDA streams; 0 chooses from the hardware."),
    number("engine.max_batch", engine.maxBatch, "events", {0, 1024}, "The most events in one launch; 0 chooses from the hardware."),
    text("engine.device", service.device, "The GPU's index or UUID, as nvidia-smi shows it; empty for the first that the process may use."),
    text("engine.cpus", service.cpus, "The cores to run on, such as 0-7,16; empty for all that the process may use."),
    number("engine.timeout_seconds", engine.timeoutSeconds, "s", {0.05, 3600}, "A batch that takes longer counts as a fault of the GPU."),
    choice("engine.after_fault", service.afterFault, {"continue", "exit"}, "After a fault of the GPU, whether the daemon goes on with the CPU, or drains on it and exits."),
    number("engine.room", engine.room, "", {0.001, 100}, "Scales an event's first share of working memory; an event that needs more is redone, and later ones get up to 8 times as much."),

    path("conditions.pixel", config.pixelConditions, "A folder of Patatrack's binary conditions; empty for the built-in ideal Phase-1 detector."),
    path("conditions.ecal", config.ecalConditions, "A folder of ECAL conditions as CSV files; empty for the built-in nominal values."),
  };
}
// clang-format on

}  // namespace hairtrigger
