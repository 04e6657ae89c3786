apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: wordcount
spec:
  input:
    - path: input/*.txt
  output:
    path: out
    overwrite: true
  module:
    path: wordcount.ts
  reduce:
    tasks: 2
