# Needs a ReadWriteMany claim named "data", with text files in its folder books/.
apiVersion: mapreduce.dev/v1alpha1
kind: MapReduceJob
metadata:
  name: wordcount
spec:
  input:
    - path: /data/books
  output:
    path: /data/counts
  module:
    inline: |
      export function map(line, ctx) {
        for (const word of line.split(/\s+/)) if (word) ctx.emit(word, 1);
      }
      export const combine = (a, b) => a + b;
  map: { maxPods: 4 }
  reduce: { tasks: 2 }
  volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
  volumeMounts: [{ name: data, mountPath: /data }]
