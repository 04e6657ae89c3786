apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: sort
spec:
  input:
    - path: ../wordcount/input
  output:
    path: out
    overwrite: true
  sort:
    total: true
  reduce:
    tasks: 3
