# How much each word says about each document. The second step learns the number of documents from the first's counter.
apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: tf-idf
spec:
  input:
    - path: input
  output:
    path: out
    format: jsonl
    suffix: .jsonl
    overwrite: true
  module:
    path: tf-idf.ts
  steps:
    - name: terms
      sort:
        groupBy: 1
    - name: scores
