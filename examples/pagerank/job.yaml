# Ranks pages by the links between them. The loop runs until the ranks hardly change.
apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: pagerank
spec:
  input:
    - path: input
  output:
    path: out
    overwrite: true
  module:
    path: pagerank.ts
  params:
    damping: 0.85
  steps:
    - name: links
    - name: rank
      repeat:
        while: delta
        above: 0.0001
        maxRounds: 50
    - name: top
      sort:
        total: true
        order: [desc]
