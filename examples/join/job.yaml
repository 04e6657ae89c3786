apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: join
spec:
  input:
    - name: boats
      path: input/boats.csv
      format: csv
    - name: catches
      path: input/catches.jsonl
      format: jsonl
  output:
    path: out
    overwrite: true
    format: csv
    suffix: .csv
  module:
    path: join.ts
