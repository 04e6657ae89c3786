# Gives each line a vector of 384 numbers. It needs python3, and downloads a model of 90 MB once.
apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: embeddings
spec:
  input:
    - path: input
  output:
    path: out
    format: parquet
    parquet:
      columns:
        - { name: text, type: string }
        - { name: vector, type: float, list: true }
    overwrite: true
  module:
    path: embeddings.py
    requirements: [huggingface_hub==2.8.0, numpy==2.2.6, onnxruntime==1.32.0, tokenizers==1.0.1]
  params:
    # A name on Hugging Face's hub, or the absolute path of a folder with tokenizer.json and onnx/model.onnx.
    model: Xenova/all-MiniLM-L6-v2
  env:
    # Both libraries would otherwise report their use to their makers.
    - { name: ORT_DISABLE_TELEMETRY, value: "1" }
    - { name: HF_HUB_DISABLE_TELEMETRY, value: "1" }
  map:
    batchSize: 32
  reduce:
    tasks: 0
