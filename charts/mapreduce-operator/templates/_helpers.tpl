{{- define "mapreduce.name" -}}
{{- ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) | trunc 56 | trimSuffix "-" -}}
{{- end -}}

{{- define "mapreduce.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end -}}

{{- define "mapreduce.labels" -}}
{{ include "mapreduce.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "mapreduce.image" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{- /* A number in a values file is a float, which would be written with an exponent. */ -}}
{{ .Values.image.repository }}:{{ kindIs "float64" $tag | ternary (int64 $tag) $tag }}
{{- end -}}

{{- define "mapreduce.subject" -}}
- kind: ServiceAccount
  name: {{ include "mapreduce.name" . }}
  namespace: {{ .Release.Namespace }}
{{- end -}}

{{/* What the operator may do wherever it runs jobs. It can make a job's Secret, and read none. */}}
{{- define "mapreduce.jobRules" -}}
- apiGroups: [mapreduce.dev]
  resources: [mapreducejobs]
  verbs: [get, list, watch, create, delete]
- apiGroups: [mapreduce.dev]
  resources: [mapreducecronjobs]
  verbs: [get, list, watch]
- apiGroups: [mapreduce.dev]
  resources: [mapreducejobs/status, mapreducejobs/finalizers, mapreducecronjobs/status, mapreducecronjobs/finalizers]
  verbs: [update]
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, create, delete]
- apiGroups: [""]
  resources: [secrets, events]
  verbs: [create]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [create, update]
# Only a pod's Events say why its volumes cannot be mounted, or that a node is coming for it.
- apiGroups: [""]
  resources: [events]
  verbs: [list]
{{- end -}}

{{- define "mapreduce.settings" -}}
{{- $name := include "mapreduce.name" . -}}
{{- $jobs := .Values.jobs -}}
{{- $pod := dict -}}
{{- with .Values.imagePullSecrets }}{{ $_ := set $pod "imagePullSecrets" . }}{{ end -}}
{{- if $jobs.userFromPlatform }}{{ $_ := set $pod "securityContext" (dict "runAsUser" nil "runAsGroup" nil "fsGroup" nil) }}{{ end -}}
{{- $implied := ternary (dict) (dict "spec" $pod) (empty $pod) -}}
image: {{ include "mapreduce.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
name: {{ $name | quote }}
namespace: {{ .Release.Namespace | quote }}
controlUrl: http://{{ $name }}.{{ .Release.Namespace }}.svc:8080
port: 8080
namespaces: {{ toJson .Values.namespaces }}
caps:
  overall: {{ int $jobs.maxRunning }}
  perNamespace: {{ int $jobs.maxRunningPerNamespace }}
deadlines:
  faultSeconds: {{ int $jobs.waitSeconds.fault }}
  startSeconds: {{ int $jobs.waitSeconds.start }}
  queueSeconds: {{ int $jobs.waitSeconds.queue }}
  {{- /* With --reuse-values, the defaults are those of the chart that was installed first. */}}
  storageSeconds: {{ int (default 900 $jobs.waitSeconds.storage) }}
pythonImage: {{ default "python:3.13-slim" $jobs.pythonImage | quote }}
{{- if $jobs.encryption }}
encryption: true
{{- end }}
podTemplate: {{ mergeOverwrite $implied $jobs.podTemplate | toJson }}
{{- end -}}
