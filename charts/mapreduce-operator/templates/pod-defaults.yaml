{{- $settings := include "mapreduce.settings" . | fromYaml }}
{{- $given := dig "podTemplate" "spec" (dict) $settings }}
{{- $pod := pick $given "imagePullSecrets" "securityContext" "serviceAccountName" "nodeSelector" "tolerations" "affinity" "priorityClassName" "volumes" }}
{{- range $given.containers }}
{{- if eq .name "main" }}
{{- $_ := set $pod "containers" (list (pick . "name" "envFrom" "resources" "securityContext" "volumeMounts")) }}
{{- end }}
{{- end }}
# The command makes pods that carry files, and learns their image here. Every user may read this one object,
# so it leaves out what could hold a password, such as `env` and annotations.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mapreduce-pod-defaults
  labels: {{- include "mapreduce.labels" . | nindent 4 }}
  annotations:
    mapreduce.dev/pod-defaults: {{ dict "version" 1 "image" $settings.image "imagePullPolicy" $settings.imagePullPolicy "podTemplate" (dict "spec" $pod) | toJson | quote }}
rules:
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [mapreduce-pod-defaults]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mapreduce-pod-defaults
  labels: {{- include "mapreduce.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mapreduce-pod-defaults }
{{- /* With --reuse-values, the defaults are those of the chart that was installed first. */}}
{{- $everyone := list (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "Group" "name" "system:authenticated") }}
subjects: {{ hasKey .Values "commandUsers" | ternary .Values.commandUsers $everyone | toJson }}
