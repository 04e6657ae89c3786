# Groups points around three centres. Each round reads the points again, and the centres of the round before.
apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: k-means
spec:
  input:
    - name: points
      path: input/points.jsonl
      format: jsonl
  output:
    path: out
    overwrite: true
  module:
    path: k-means.ts
  params:
    k: 3
  steps:
    - name: centres
    - name: refine
      from: [points]
      broadcast: [centres]
      repeat:
        while: moved
        maxRounds: 20
        replaces: centres
