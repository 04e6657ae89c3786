apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: python
spec:
  input:
    - path: ../wordcount/input
  output:
    path: out
    overwrite: true
  image: python:3.12
  files:
    - path: words.py
    - path: total.py
  map:
    command: [python3, words.py]
    combineCommand: [python3, total.py]
  reduce:
    command: [python3, total.py]
