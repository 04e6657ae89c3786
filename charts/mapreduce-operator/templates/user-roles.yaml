# Whoever may view or edit a namespace may do the same with its jobs and schedules.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "mapreduce.name" . }}-view
  labels:
    {{- include "mapreduce.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [mapreduce.dev]
    resources: [mapreducejobs, mapreducejobs/status, mapreducecronjobs, mapreducecronjobs/status]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "mapreduce.name" . }}-edit
  labels:
    {{- include "mapreduce.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [mapreduce.dev]
    resources: [mapreducejobs, mapreducecronjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
