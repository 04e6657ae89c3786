apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: sessions
spec:
  input:
    - path: input
      format: csv
  output:
    path: out
    overwrite: true
    format: jsonl
    suffix: .jsonl
  module:
    path: sessions.ts
  params:
    gapMinutes: 30
  sort:
    groupBy: 1
