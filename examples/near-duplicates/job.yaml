# Keeps one document of each set of near-duplicates. It needs python3, whose pip installs NumPy.
apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: near-duplicates
spec:
  input:
    - name: documents
      path: input
      format: jsonl
  output:
    path: out
    format: parquet
    overwrite: true
  module:
    path: near_duplicates.py
    requirements: [numpy==2.2.6]
  steps:
    - name: buckets
    - name: large_star
      sort: { groupBy: 1 }
    - name: small_star
      sort: { groupBy: 1 }
      repeat: { since: large_star, while: moved, maxRounds: 50 }
    - name: keep
      from: [small_star, documents]
