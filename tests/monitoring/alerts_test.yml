# For `promtool test rules`. Each alert is silent at one time and fires at another; instance b is always well.
rule_files: [../../monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="hairtrigger",instance="a"}'
        values: 1 0 1x7 0x9
      - series: 'up{job="hairtrigger",instance="b"}'
        values: 1x20
    alert_rule_test:
      - {alertname: HairtriggerDown, eval_time: 1m}
      - alertname: HairtriggerDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, severity: critical}
            exp_annotations: {summary: "The daemon does not answer."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_state{job="hairtrigger",instance="a",state="degraded"}'
        values: 0x4 1 0x20
      - series: 'hairtrigger_state{job="hairtrigger",instance="b",state="running"}'
        values: 1x25
      - series: 'hairtrigger_start_time_seconds{job="hairtrigger",instance="a"}'
        values: 1x5 2x5 3x5
    alert_rule_test:
      - {alertname: HairtriggerDegraded, eval_time: 4m}
      - {alertname: HairtriggerDegraded, eval_time: 20m}
      - alertname: HairtriggerDegraded
        eval_time: 9m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, state: degraded, severity: critical}
            exp_annotations: {summary: "The GPU has failed."}
      - {alertname: HairtriggerRestarting, eval_time: 10m}
      - alertname: HairtriggerRestarting
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, severity: critical}
            exp_annotations: {summary: "The daemon keeps restarting."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_failed_reloads_total{job="hairtrigger",instance="a"}'
        values: 0x9 1x30
      - series: 'hairtrigger_events_missed_total{job="hairtrigger",instance="a"}'
        values: 0x9 1x30
      - series: 'hairtrigger_error_events_not_stored_total{job="hairtrigger",instance="a"}'
        values: 0x9 1x30
      - series: 'hairtrigger_error_events_repeated_total{job="hairtrigger",instance="a"}'
        values: 0x40
      - series: 'hairtrigger_error_events_not_stored_total{job="hairtrigger",instance="b"}'
        values: 7+100x40
      - series: 'hairtrigger_error_events_repeated_total{job="hairtrigger",instance="b"}'
        values: 0+100x40
      - series: 'hairtrigger_events_rejected_total{job="hairtrigger",instance="a",reason="shed"}'
        values: 0x9 1x30
      - series: 'hairtrigger_events_rejected_total{job="hairtrigger",instance="a",reason="malformed"}'
        values: 0x11 1x30
    alert_rule_test:
      - {alertname: HairtriggerReloadFailed, eval_time: 9m}
      - {alertname: HairtriggerReloadFailed, eval_time: 25m}
      - alertname: HairtriggerReloadFailed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, severity: warning}
            exp_annotations: {summary: "A new configuration was refused."}
      - {alertname: HairtriggerEventsMissed, eval_time: 9m}
      - {alertname: HairtriggerEventsMissed, eval_time: 20m}
      - alertname: HairtriggerEventsMissed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, severity: critical}
            exp_annotations: {summary: "Events were lost on their way to the daemon."}
      - {alertname: HairtriggerErrorEventsNotStored, eval_time: 9m}
      - {alertname: HairtriggerErrorEventsNotStored, eval_time: 20m}
      - alertname: HairtriggerErrorEventsNotStored
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, severity: warning}
            exp_annotations: {summary: "Error events are not kept on disk."}
      - {alertname: HairtriggerShedding, eval_time: 9m}
      - {alertname: HairtriggerShedding, eval_time: 20m}
      - alertname: HairtriggerShedding
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, reason: shed, severity: critical}
            exp_annotations: {summary: "Events are shed under overload."}
      - {alertname: HairtriggerEventsRejected, eval_time: 11m}
      - {alertname: HairtriggerEventsRejected, eval_time: 20m}
      - alertname: HairtriggerEventsRejected
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, reason: malformed, severity: warning}
            exp_annotations: {summary: "Messages are rejected as malformed."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_info{job="hairtrigger",instance="a",configuration="1"}'
        values: 1x30
      - series: 'hairtrigger_info{job="hairtrigger",instance="b",configuration="1"}'
        values: 1x30
      - series: 'hairtrigger_info{job="hairtrigger",instance="c",configuration="2"}'
        values: _x10 1x20
    alert_rule_test:
      - {alertname: HairtriggerMixedConfigurations, eval_time: 15m}
      - alertname: HairtriggerMixedConfigurations
        eval_time: 22m
        exp_alerts:
          - exp_labels: {job: hairtrigger, severity: warning}
            exp_annotations: {summary: "The daemons run different configurations."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_gpu_memory_used_bytes{job="hairtrigger",instance="a"}'
        values: 90x9 99x9
      - series: 'hairtrigger_gpu_memory_size_bytes{job="hairtrigger",instance="a"}'
        values: 100x19
      - series: 'hairtrigger_gpu_memory_used_bytes{job="hairtrigger",instance="b"}'
        values: 0x19
      - series: 'hairtrigger_gpu_memory_size_bytes{job="hairtrigger",instance="b"}'
        values: 0x19
    alert_rule_test:
      - {alertname: HairtriggerGpuMemoryFull, eval_time: 9m}
      - alertname: HairtriggerGpuMemoryFull
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, severity: warning}
            exp_annotations: {summary: "The GPU's memory is nearly full."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_held_back{job="hairtrigger",instance="a"}'
        values: 0x1 1x12 0x15
      - series: 'hairtrigger_last_input_age_seconds{job="hairtrigger",instance="a"}'
        values: 0+60x30
      - series: 'hairtrigger_queue_bytes{job="hairtrigger",instance="a",queue="input"}'
        values: 90x30
      - series: 'hairtrigger_queue_budget_bytes{job="hairtrigger",instance="a",queue="input"}'
        values: 100x30
      - series: 'hairtrigger_queue_bytes{job="hairtrigger",instance="a",queue="output"}'
        values: 70x30
      - series: 'hairtrigger_queue_budget_bytes{job="hairtrigger",instance="a",queue="output"}'
        values: 100x30
    alert_rule_test:
      - {alertname: HairtriggerHeldBack, eval_time: 2m}
      - {alertname: HairtriggerHeldBack, eval_time: 16m}
      - alertname: HairtriggerHeldBack
        eval_time: 4m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, severity: critical}
            exp_annotations: {summary: "No consumer takes a required topic."}
      - {alertname: HairtriggerNoInput, eval_time: 1m}
      - {alertname: HairtriggerNoInput, eval_time: 10m}
      - alertname: HairtriggerNoInput
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, severity: warning}
            exp_annotations: {summary: "No event has arrived for five minutes."}
      - {alertname: HairtriggerBacklog, eval_time: 14m}
      - alertname: HairtriggerBacklog
        eval_time: 22m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, queue: input, severity: warning}
            exp_annotations: {summary: "The input queue stays full."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_latency_seconds_bucket{job="hairtrigger",instance="a",le="1"}'
        values: 0+1000x9 10000+900x20
      - series: 'hairtrigger_latency_seconds_bucket{job="hairtrigger",instance="a",le="2"}'
        values: 0+1000x30
      - series: 'hairtrigger_latency_seconds_bucket{job="hairtrigger",instance="a",le="+Inf"}'
        values: 0+1000x30
    alert_rule_test:
      - {alertname: HairtriggerHighLatency, eval_time: 10m}
      - alertname: HairtriggerHighLatency
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, severity: warning}
            exp_annotations: {summary: "More than 1 % of the events take over a second."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_stream_lost_total{job="hairtrigger",instance="a",stream="physics"}'
        values: 0x9 1x30
      - series: 'hairtrigger_stream_sent_total{job="hairtrigger",instance="a",stream="physics"}'
        values: 0x20
      - series: 'hairtrigger_stream_required{job="hairtrigger",instance="a",stream="physics"}'
        values: 1x20
      - series: 'hairtrigger_stream_lost_total{job="hairtrigger",instance="a",stream="slow"}'
        values: 0x9 1x30
      - series: 'hairtrigger_stream_sent_total{job="hairtrigger",instance="a",stream="slow"}'
        values: 0+5x20
      - series: 'hairtrigger_stream_required{job="hairtrigger",instance="a",stream="slow"}'
        values: 0x20
      - series: 'hairtrigger_stream_lost_total{job="hairtrigger",instance="a",stream="unused"}'
        values: 0x9 1x30
      - series: 'hairtrigger_stream_sent_total{job="hairtrigger",instance="a",stream="unused"}'
        values: 0x20
      - series: 'hairtrigger_stream_required{job="hairtrigger",instance="a",stream="unused"}'
        values: 0x20
    alert_rule_test:
      - {alertname: HairtriggerStreamLosing, eval_time: 9m}
      - alertname: HairtriggerStreamLosing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, stream: physics, severity: warning}
            exp_annotations: {summary: "The stream physics loses messages."}
          - exp_labels: {job: hairtrigger, instance: a, stream: slow, severity: warning}
            exp_annotations: {summary: "The stream slow loses messages."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_events_reconstructed_total{job="hairtrigger",instance="a"}'
        values: 0+10000x30
      - series: 'hairtrigger_events_flagged_total{job="hairtrigger",instance="a",flag="too_many_hits"}'
        values: 0+5x9 50+20x20
      - series: 'hairtrigger_events_flagged_total{job="hairtrigger",instance="a",flag="fed_error"}'
        values: 0+400x9 4000+900x20
      - series: 'hairtrigger_events_flagged_total{job="hairtrigger",instance="a",flag="missing_fed"}'
        values: 0+50x9 500+900x20
      - series: 'hairtrigger_events_flagged_total{job="hairtrigger",instance="a",flag="wrong_gains"}'
        values: 0+400x9 4000+9000x20
      - series: 'hairtrigger_events_reconstructed_total{job="hairtrigger",instance="b"}'
        values: 0+10000x30
      - series: 'hairtrigger_detector_errors_total{job="hairtrigger",instance="b",kind="error_words"}'
        values: 0+50000x30
    alert_rule_test:
      - {alertname: HairtriggerFedsLost, eval_time: 10m}
      - alertname: HairtriggerFedsLost
        eval_time: 22m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, flag: missing_fed, severity: critical}
            exp_annotations: {summary: "More than 1 % of the events are flagged missing_fed."}
      - {alertname: HairtriggerWrongConditions, eval_time: 9m}
      - alertname: HairtriggerWrongConditions
        eval_time: 22m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, flag: wrong_gains, severity: critical}
            exp_annotations: {summary: "More than 5 % of the events are flagged wrong_gains."}
      - {alertname: HairtriggerEventsNotReconstructed, eval_time: 10m}
      - alertname: HairtriggerEventsNotReconstructed
        eval_time: 22m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, flag: too_many_hits, severity: warning}
            exp_annotations: {summary: "More than 0.1 % of the events are flagged too_many_hits."}
      - {alertname: HairtriggerDetectorErrors, eval_time: 10m}
      - alertname: HairtriggerDetectorErrors
        eval_time: 22m
        exp_alerts:
          - exp_labels: {job: hairtrigger, instance: a, flag: fed_error, severity: warning}
            exp_annotations: {summary: "More than 5 % of the events are flagged fed_error."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_channels{job="hairtrigger",instance="a",kind="module",verdict="dead"}'
        values: 0x9 1x30
      - series: 'hairtrigger_channels{job="hairtrigger",instance="c",kind="module",verdict="dead"}'
        values: 0x9 1x30
      - series: 'hairtrigger_channels{job="hairtrigger",instance="b",kind="module",verdict="dead"}'
        values: 0x30
      - series: 'hairtrigger_channels{job="hairtrigger",instance="a",kind="module",verdict="masked"}'
        values: 9x30
    alert_rule_test:
      - {alertname: HairtriggerOddChannels, eval_time: 12m}
      - alertname: HairtriggerOddChannels
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: hairtrigger, kind: module, verdict: dead, severity: warning}
            exp_annotations: {summary: "A module is dead."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_beam_spot_offset_meters{job="hairtrigger",instance="a",axis="x"}'
        values: -0.00005x9 -0.0002x9
      - series: 'hairtrigger_beam_spot_offset_meters{job="hairtrigger",instance="a",axis="z"}'
        values: 0.01x19
    alert_rule_test:
      - {alertname: HairtriggerBeamSpotMoved, eval_time: 9m}
      - alertname: HairtriggerBeamSpotMoved
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: hairtrigger, axis: x, severity: warning}
            exp_annotations: {summary: "The beam is over 100 um from the assumed x."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_event_beam_offset_meters_count{job="hairtrigger",instance="a"}'
        values: 0+1000x30
      - series: 'hairtrigger_event_beam_offset_meters_sum{job="hairtrigger",instance="a"}'
        values: 0+0.09x14 1.35+0.12x15
      - series: 'hairtrigger_event_error_scale_count{job="hairtrigger",instance="a"}'
        values: 0+1000x30
      - series: 'hairtrigger_event_error_scale_sum{job="hairtrigger",instance="a"}'
        values: 0+1250x14 18750+1400x15
      - series: 'hairtrigger_event_barrel_shift_meters_count{job="shifted",instance="b"}'
        values: 0+1000x30
      - series: 'hairtrigger_event_barrel_shift_meters_sum{job="shifted",instance="b"}'
        values: 0+0.09x14 1.35+0.12x15
    alert_rule_test:
      - {alertname: HairtriggerBeamOffset, eval_time: 14m}
      - alertname: HairtriggerBeamOffset
        eval_time: 26m
        exp_alerts:
          - exp_labels: {job: hairtrigger, severity: warning}
            exp_annotations: {summary: "Events find the beam over 100 um from the conditions' beam spot."}
      - {alertname: HairtriggerAlignment, eval_time: 14m}
      - alertname: HairtriggerAlignment
        eval_time: 26m
        exp_alerts:
          - exp_labels: {job: hairtrigger, severity: warning}
            exp_annotations: {summary: "Events find an error scale over 1.3, or the barrel shifted by over 100 um."}
          - exp_labels: {job: shifted, severity: warning}
            exp_annotations: {summary: "Events find an error scale over 1.3, or the barrel shifted by over 100 um."}

  - interval: 1m
    input_series:
      - series: 'hairtrigger_events_reconstructed_total{job="hairtrigger",instance="a"}'
        values: 0+10000x39 400000+50000x20
      - series: 'hairtrigger_path_passed_total{job="hairtrigger",instance="a",path="steady"}'
        values: 0+100x39 4000+500x20
      - series: 'hairtrigger_path_passed_total{job="hairtrigger",instance="a",path="silent"}'
        values: 0+100x39 4000x20
      - series: 'hairtrigger_path_passed_total{job="hairtrigger",instance="a",path="loud"}'
        values: 0+100x39 4000+5000x20
      - series: 'hairtrigger_path_passed_total{job="hairtrigger",instance="a",path="rare"}'
        values: 0+1x39 40x20
    alert_rule_test:
      - {alertname: HairtriggerPathRateChanged, eval_time: 39m}
      - alertname: HairtriggerPathRateChanged
        eval_time: 55m
        exp_alerts:
          - exp_labels: {job: hairtrigger, path: silent, severity: warning}
            exp_annotations: {summary: "The share of events that pass silent has changed."}
          - exp_labels: {job: hairtrigger, path: loud, severity: warning}
            exp_annotations: {summary: "The share of events that pass loud has changed."}
