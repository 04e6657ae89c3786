apiVersion: v1
kind: Service
metadata:
  name: {{ include "mapreduce.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "mapreduce.labels" . | nindent 4 }}
spec:
  selector: {{- include "mapreduce.selector" . | nindent 4 }}
  ports:
    - { name: http, port: 8080, targetPort: http }
    - { name: tls, port: 8443, targetPort: tls }
