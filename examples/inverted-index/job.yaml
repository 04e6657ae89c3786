apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: inverted-index
spec:
  input:
    - path: input
      format: file
      encoding: utf-8
  output:
    path: out
    overwrite: true
    format: jsonl
    suffix: .jsonl
  module:
    path: index.ts
