{{- if .Values.networkPolicy.enabled }}
{{- $jobPods := "{ matchExpressions: [{ key: mapreduce.dev/role, operator: Exists }] }" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "mapreduce.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "mapreduce.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "mapreduce.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }, { port: 8443 }]
      from:
        - namespaceSelector: {}
          podSelector: {{ $jobPods }}
        - podSelector:
            matchLabels: {{- include "mapreduce.selector" . | nindent 14 }}
        {{- with .Values.networkPolicy.metricsFrom }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- range .Values.networkPolicy.jobNamespaces | default .Values.namespaces }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "mapreduce.name" $ }}-jobs
  namespace: {{ quote . }}
  labels: {{- include "mapreduce.labels" $ | nindent 4 }}
spec:
  podSelector: {{ $jobPods }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 7070 }]
      from:
        - podSelector: {{ $jobPods }}
{{- end }}
{{- end }}
