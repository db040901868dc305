# Prometheus's alert rules for daemons that it scrapes as the job "hairtrigger".
# docs/monitoring.md says what to do for each; tests/monitoring/alerts_test.yml tests them.
groups:
  - name: hairtrigger-daemon
    rules:
      - alert: HairtriggerDown
        expr: up{job="hairtrigger"} == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The daemon does not answer."}
      - alert: HairtriggerDegraded
        # Looks back, because the service soon restarts a degraded daemon.
        expr: max_over_time(hairtrigger_state{state="degraded"}[10m]) == 1
        labels: {severity: critical}
        annotations: {summary: "The GPU has failed."}
      - alert: HairtriggerRestarting
        expr: changes(hairtrigger_start_time_seconds[30m]) >= 2
        labels: {severity: critical}
        annotations: {summary: "The daemon keeps restarting."}
      - alert: HairtriggerReloadFailed
        expr: increase(hairtrigger_failed_reloads_total[10m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A new configuration was refused."}
      - alert: HairtriggerMixedConfigurations
        expr: count by (job) (count by (job, configuration) (hairtrigger_info)) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The daemons run different configurations."}
      - alert: HairtriggerGpuMemoryFull
        expr: hairtrigger_gpu_memory_used_bytes / hairtrigger_gpu_memory_size_bytes > 0.95
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The GPU's memory is nearly full."}

  - name: hairtrigger-flow
    rules:
      - alert: HairtriggerHeldBack
        expr: hairtrigger_held_back == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "No consumer takes a required topic."}
      - alert: HairtriggerNoInput
        expr: hairtrigger_last_input_age_seconds > 300 unless hairtrigger_held_back == 1
        labels: {severity: warning}
        annotations: {summary: "No event has arrived for five minutes."}
      - alert: HairtriggerBacklog
        expr: >-
          hairtrigger_queue_bytes / hairtrigger_queue_budget_bytes > 0.8
          unless ignoring (queue) hairtrigger_held_back == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.queue }} queue stays full."}
      - alert: HairtriggerHighLatency
        expr: histogram_quantile(0.99, rate(hairtrigger_latency_seconds_bucket[5m])) > 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "More than 1 % of the events take over a second."}
      - alert: HairtriggerShedding
        expr: increase(hairtrigger_events_rejected_total{reason="shed"}[5m]) > 0
        labels: {severity: critical}
        annotations: {summary: "Events are shed under overload."}
      - alert: HairtriggerEventsRejected
        expr: increase(hairtrigger_events_rejected_total{reason!="shed"}[5m]) > 0
        labels: {severity: warning}
        annotations: {summary: "Messages are rejected as {{ $labels.reason }}."}
      - alert: HairtriggerEventsMissed
        expr: increase(hairtrigger_events_missed_total[5m]) > 0
        labels: {severity: critical}
        annotations: {summary: "Events were lost on their way to the daemon."}
      - alert: HairtriggerStreamLosing
        # An optional stream with no consumer at all is no fault.
        expr: >-
          increase(hairtrigger_stream_lost_total[5m]) > 0
          and (hairtrigger_stream_required == 1 or increase(hairtrigger_stream_sent_total[5m]) > 0)
        labels: {severity: warning}
        annotations: {summary: "The stream {{ $labels.stream }} loses messages."}
      - alert: HairtriggerErrorEventsNotStored
        # The repeats of a lasting fault are left out on purpose.
        expr: >-
          increase(hairtrigger_error_events_not_stored_total[5m]) > 0 unless
          changes((hairtrigger_error_events_not_stored_total - hairtrigger_error_events_repeated_total)[6m:15s]) == 0
        labels: {severity: warning}
        annotations: {summary: "Error events are not kept on disk."}

  - name: hairtrigger-physics
    rules:
      - alert: HairtriggerEventsNotReconstructed
        expr: >-
          rate(hairtrigger_events_flagged_total{flag=~"too_many_.*|search_limit|incomplete"}[5m])
          / ignoring (flag) group_left rate(hairtrigger_events_reconstructed_total[5m]) > 0.001
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "More than 0.1 % of the events are flagged {{ $labels.flag }}."}
      - alert: HairtriggerFedsLost
        expr: >-
          rate(hairtrigger_events_flagged_total{flag=~"missing_fed|stale_fed"}[5m])
          / ignoring (flag) group_left rate(hairtrigger_events_reconstructed_total[5m]) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "More than 1 % of the events are flagged {{ $labels.flag }}."}
      - alert: HairtriggerWrongConditions
        expr: >-
          rate(hairtrigger_events_flagged_total{flag=~"wrong_.*|misaligned"}[5m])
          / ignoring (flag) group_left rate(hairtrigger_events_reconstructed_total[5m]) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "More than 5 % of the events are flagged {{ $labels.flag }}."}
      - alert: HairtriggerDetectorErrors
        expr: >-
          rate(hairtrigger_events_flagged_total{
            flag!~"too_many_.*|search_limit|incomplete|missing_fed|stale_fed|wrong_.*|misaligned"}[5m])
          / ignoring (flag) group_left rate(hairtrigger_events_reconstructed_total[5m]) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "More than 5 % of the events are flagged {{ $labels.flag }}."}
      - alert: HairtriggerOddChannels
        # Every daemon sees the same detector, so the farm raises one alert.
        expr: quantile by (job, kind, verdict) (0.5, hairtrigger_channels{verdict=~"dead|hot"}) >= 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A {{ $labels.kind }} is {{ $labels.verdict }}."}
      - alert: HairtriggerBeamSpotMoved
        expr: abs(avg by (job, axis) (hairtrigger_beam_spot_offset_meters{axis=~"x|y"})) > 100e-6
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The beam is over 100 um from the assumed {{ $labels.axis }}."}
      - alert: HairtriggerBeamOffset
        expr: >-
          sum by (job) (rate(hairtrigger_event_beam_offset_meters_sum[5m]))
          / sum by (job) (rate(hairtrigger_event_beam_offset_meters_count[5m])) > 100e-6
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Events find the beam over 100 um from the conditions' beam spot."}
      - alert: HairtriggerAlignment
        expr: >-
          sum by (job) (rate(hairtrigger_event_error_scale_sum[5m]))
          / sum by (job) (rate(hairtrigger_event_error_scale_count[5m])) > 1.3
          or sum by (job) (rate(hairtrigger_event_barrel_shift_meters_sum[5m]))
          / sum by (job) (rate(hairtrigger_event_barrel_shift_meters_count[5m])) > 100e-6
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Events find an error scale over 1.3, or the barrel shifted by over 100 um."}

      - record: job:hairtrigger_events_reconstructed:rate5m
        expr: sum by (job) (rate(hairtrigger_events_reconstructed_total[5m]))
      - record: job_path:hairtrigger_path_passed:share5m
        expr: >-
          sum by (job, path) (rate(hairtrigger_path_passed_total[5m]))
          / on (job) group_left job:hairtrigger_events_reconstructed:rate5m
      - alert: HairtriggerPathRateChanged
        # By a factor of three, where either share would give a hundred events in the five minutes.
        expr: >-
          (
            job_path:hairtrigger_path_passed:share5m > 3 * job_path:hairtrigger_path_passed:share5m offset 30m
            or job_path:hairtrigger_path_passed:share5m offset 30m > 3 * job_path:hairtrigger_path_passed:share5m
          ) * on (job) group_left job:hairtrigger_events_reconstructed:rate5m * 300 > 100
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The share of events that pass {{ $labels.path }} has changed."}
