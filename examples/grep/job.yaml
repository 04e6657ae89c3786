apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: grep
spec:
  input:
    - path: ../wordcount/input
  output:
    path: out
    overwrite: true
  module:
    path: grep.ts
  params:
    pattern: \bherring\b
  reduce:
    tasks: 0
