apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "mapreduce.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "mapreduce.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "mapreduce.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "mapreduce.labels" . | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "mapreduce.name" . }}
      enableServiceLinks: false
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "mapreduce.selector" . | nindent 14 }}
      # The user is the image's, or the one that the platform assigns.
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: operator
          image: {{ include "mapreduce.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [operator]
          env:
            - name: MAPREDUCE_SETTINGS
              # Doubled, so that a $(VARIABLE) in the pod template reaches jobs' pods as it was written.
              value: {{ include "mapreduce.settings" . | fromYaml | toJson | replace "$" "$$" | quote }}
            - name: MAPREDUCE_LOG_LEVEL
              value: {{ .Values.logLevel }}
            - name: POD_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: tls, containerPort: 8443 }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
