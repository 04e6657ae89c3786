apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "mapreduce.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "mapreduce.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "mapreduce.selector" . | nindent 6 }}
