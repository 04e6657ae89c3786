# Each night, count yesterday's visits by page, and put them into that day's partition of a table.
apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceCronJob
metadata:
  name: visits
spec:
  schedule: "0 2 * * *"
  timeZone: Europe/Berlin
  timeVars:
    day: { format: "%Y-%m-%d", offset: -1d }
  jobTemplate:
    spec:
      input:
        - { path: /data/clicks/$(day).jsonl, format: jsonl }
      output:
        path: /data/visits
        format: parquet
        suffix: .parquet
        partitionBy: [day]
        overwritePartitions: true
      module: { path: visits.ts }
      params: { day: $(day) }
      checkpoint: {}
      volumes:
        - { name: data, persistentVolumeClaim: { claimName: data } }
      volumeMounts:
        - { name: data, mountPath: /data }
