{{- $name := include "mapreduce.name" . }}
{{- $own := include "mapreduce.labels" . | fromYaml }}
{{- with .Values.monitoring }}
{{- if .serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace }}
  labels: {{ merge (dict) $own .serviceMonitor.labels | toJson }}
spec:
  selector:
    matchLabels: {{- include "mapreduce.selector" $ | nindent 6 }}
  endpoints:
    - { port: http, path: /metrics, interval: {{ .serviceMonitor.interval }} }
{{- end }}
{{- if .alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace }}
  labels: {{ merge (dict) $own .alerts.labels | toJson }}
spec: {{- $.Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  namespace: {{ .dashboard.namespace | default $.Release.Namespace | quote }}
  labels: {{ merge (dict) $own .dashboard.labels | toJson }}
data:
  mapreduce.json: {{ $.Files.Get "monitoring/dashboard.json" | quote }}
{{- end }}
{{- end }}
