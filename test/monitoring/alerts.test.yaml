# For `promtool test rules`. Each alert stays quiet at what is usual, and then fires.
rule_files: [../../charts/mapreduce-operator/monitoring/alerts.yaml]
tests:
  - name: a change of leader, and then none
    interval: 1m
    input_series:
      - { series: 'mapreduce_leader{pod="a"}', values: 1x9 0x30 }
      - { series: 'mapreduce_leader{pod="b"}', values: 0x11 1x8 stale }
    alert_rule_test:
      - { alertname: MapReduceNoLeader, eval_time: 11m, exp_alerts: [] }
      - { alertname: MapReduceNoLeader, eval_time: 20m, exp_alerts: [] }
      - alertname: MapReduceNoLeader
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No replica of the operator leads, so no job starts or ends.
              description: Check the operator's pods, and that they reach the API server.

  - name: a few failed passes, and then many
    interval: 1m
    input_series:
      - { series: 'mapreduce_reconciles_total{result="ok"}', values: 0+100x60 }
      - { series: 'mapreduce_reconciles_total{result="error"}', values: 0+1x30 80+50x30 }
    alert_rule_test:
      - { alertname: MapReduceReconcileErrors, eval_time: 30m, exp_alerts: [] }
      - { alertname: MapReduceReconcileErrors, eval_time: 40m, exp_alerts: [] }
      - alertname: MapReduceReconcileErrors
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Over a tenth of the operator's passes over jobs fail.
              description: The leader's log names each cause.

  - name: conflicts and full quotas, and then an API server in trouble
    interval: 1m
    input_series:
      - { series: 'mapreduce_api_requests_total{code="200"}', values: 0+100x60 }
      - { series: 'mapreduce_api_requests_total{code="403"}', values: 0+100x60 }
      - { series: 'mapreduce_api_requests_total{code="409"}', values: 0+100x60 }
      - { series: 'mapreduce_api_requests_total{code="503"}', values: 0x30 100+100x30 }
    alert_rule_test:
      - { alertname: MapReduceApiErrors, eval_time: 30m, exp_alerts: [] }
      - alertname: MapReduceApiErrors
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The API server throttles, fails or ignores over a tenth of the operator's calls.
              description: Check the API server and its admission webhooks.

  - name: one failed job, many among more that succeed, and then most
    interval: 1m
    input_series:
      - { series: 'mapreduce_jobs_finished_total{phase="Failed"}', values: 0x9 1x20 2+1x120 }
      - { series: 'mapreduce_jobs_finished_total{phase="Succeeded"}', values: 0x30 5+5x29 150x90 }
    alert_rule_test:
      - { alertname: MapReduceJobsFailing, eval_time: 30m, exp_alerts: [] }
      - { alertname: MapReduceJobsFailing, eval_time: 60m, exp_alerts: [] }
      - alertname: MapReduceJobsFailing
        eval_time: 140m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Most jobs of the last hour failed.
              description: kubectl get mrj -A -o wide says why.

  - name: a queue behind a job that runs, and then behind none
    interval: 1m
    input_series:
      - { series: 'mapreduce_jobs_waiting{cause="Quota"}', values: 2x90 }
      - { series: 'mapreduce_jobs{phase="Running"}', values: 1x45 0x45 }
    alert_rule_test:
      - { alertname: MapReduceJobsLackRoom, eval_time: 45m, exp_alerts: [] }
      - { alertname: MapReduceJobsLackRoom, eval_time: 60m, exp_alerts: [] }
      - alertname: MapReduceJobsLackRoom
        eval_time: 85m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Jobs wait for room, and none runs that would free some.
              description: kubectl get mrj -A -o wide says which quota or nodes they lack.

  - name: a few failed fetches, and then many
    interval: 1m
    input_series:
      - { series: "mapreduce_shuffle_failures_total", values: 0+1x30 80+50x30 }
    alert_rule_test:
      - { alertname: MapReduceShuffleFailures, eval_time: 30m, exp_alerts: [] }
      - alertname: MapReduceShuffleFailures
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Reducers often fail to fetch map outputs.
              description: Check the network between pods, and for nodes that come and go.

  - name: one lost AppMaster, and then one each minute
    interval: 1m
    input_series:
      - { series: "mapreduce_appmasters_lost_total", values: 0x9 1x20 2+1x30 }
    alert_rule_test:
      - { alertname: MapReduceAppMastersLost, eval_time: 30m, exp_alerts: [] }
      - alertname: MapReduceAppMastersLost
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Jobs keep losing their AppMasters.
              description: Each AppMasterLost Event names a cause.

  - name: a schedule that recovers at once, and then one that does not
    interval: 1m
    input_series:
      - { series: 'mapreduce_cronjobs{phase="Suspended"}', values: 1x60 }
      - { series: 'mapreduce_cronjobs{phase="Failing"}', values: 0x9 1x9 0x9 1x30 }
    alert_rule_test:
      - { alertname: MapReduceScheduleNotSucceeding, eval_time: 28m, exp_alerts: [] }
      - alertname: MapReduceScheduleNotSucceeding
        eval_time: 50m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A schedule's last job failed, or it has had no success for two of its times, or it is invalid.
              description: kubectl get mrcj -A -o wide says which, and why.
