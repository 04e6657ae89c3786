# A rule file for Prometheus. The chart's monitoring.alerts.enabled installs it as a PrometheusRule.
groups:
  - name: mapreduce-operator
    rules:
      - alert: MapReduceNoLeader
        expr: absent(mapreduce_leader == 1)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No replica of the operator leads, so no job starts or ends.
          description: Check the operator's pods, and that they reach the API server.
      - alert: MapReduceReconcileErrors
        expr: sum(rate(mapreduce_reconciles_total{result="error"}[5m])) / sum(rate(mapreduce_reconciles_total[5m])) > 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of the operator's passes over jobs fail.
          description: The leader's log names each cause.
      - alert: MapReduceApiErrors
        expr: sum(rate(mapreduce_api_requests_total{code=~"429|5..|none"}[5m])) / sum(rate(mapreduce_api_requests_total[5m])) > 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The API server throttles, fails or ignores over a tenth of the operator's calls.
          description: Check the API server and its admission webhooks.
      - alert: MapReduceJobsFailing
        expr: |
          sum(increase(mapreduce_jobs_finished_total{phase="Failed"}[1h])) >= 3
          and
          sum(increase(mapreduce_jobs_finished_total{phase="Failed"}[1h])) / sum(increase(mapreduce_jobs_finished_total[1h])) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Most jobs of the last hour failed.
          description: kubectl get mrj -A -o wide says why.
      - alert: MapReduceJobsLackRoom
        expr: sum(mapreduce_jobs_waiting{cause=~"Turn|Quota|Capacity"}) > 0 unless sum(mapreduce_jobs{phase=~"Running|Committing"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Jobs wait for room, and none runs that would free some.
          description: kubectl get mrj -A -o wide says which quota or nodes they lack.
      - alert: MapReduceShuffleFailures
        expr: sum(increase(mapreduce_shuffle_failures_total[30m])) > 100
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Reducers often fail to fetch map outputs.
          description: Check the network between pods, and for nodes that come and go.
      - alert: MapReduceAppMastersLost
        expr: sum(increase(mapreduce_appmasters_lost_total[30m])) >= 5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Jobs keep losing their AppMasters.
          description: Each AppMasterLost Event names a cause.
      - alert: MapReduceScheduleNotSucceeding
        expr: sum(mapreduce_cronjobs{phase=~"Failing|Invalid"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A schedule's last job failed, or it has had no success for two of its times, or it is invalid.
          description: kubectl get mrcj -A -o wide says which, and why.
