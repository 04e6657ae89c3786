image:
  # The image of the operator and of jobs' pods. Build it from the Dockerfile.
  repository: mapreduce-operator
  # Default: the chart's appVersion.
  tag: ""
  # For that image alone, and not for a job's own.
  pullPolicy: IfNotPresent
# For the operator and for jobs' pods, so these Secrets must exist in jobs' namespaces too.
imagePullSecrets: []

# One replica leads, and the others stand by.
replicas: 2
# The next five are for the operator's pods. Jobs' pods take theirs from jobs.podTemplate.
resources:
  # With thousands of jobs in the cluster, ask for 320Mi.
  requests: { cpu: 100m, memory: 192Mi }
nodeSelector: {}
tolerations: []
priorityClassName: ""
podAnnotations: {}
# Of the operator: debug, info, warn or error.
logLevel: info

# The namespaces whose jobs the operator runs, and in which it has rights. Empty is all of them.
namespaces: []

# The RBAC subjects who may learn the image and the settings of jobs' pods, as the command must to carry files.
commandUsers:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated" }

jobs:
  # The most jobs that run at once, in the cluster and in one namespace. 0 is no cap.
  maxRunning: 0
  maxRunningPerNamespace: 0
  # How long a job may wait before it fails.
  waitSeconds:
    # For what someone has to mend, such as a missing image or Secret.
    fault: 300
    # For a pod to start, and for planning.
    start: 900
    # For its turn, for quota and for room on the nodes.
    queue: 86400
    # For a storage that is away.
    storage: 900
  # The workers' image for a job with a Python module, unless the job or a template names one.
  pythonImage: python:3.13-slim
  # TLS 1.3 on every connection between a job's pods, and from them to the operator. A job keeps what it started with.
  encryption: false
  # Leaves the user, the group and the fsGroup of jobs' pods to the platform, as OpenShift demands. Otherwise they are 1000.
  userFromPlatform: false
  # A PodTemplateSpec for the pods of every job, which each job's own settings are merged over.
  podTemplate: {}

monitoring:
  # A ServiceMonitor, which needs the Prometheus Operator. Without it, the pods' prometheus.io annotations serve.
  serviceMonitor:
    enabled: false
    interval: 30s
    # What your Prometheus selects by, such as `release: kube-prometheus-stack`.
    labels: {}
  # A PrometheusRule that holds monitoring/alerts.yaml. It needs the Prometheus Operator too.
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap that holds monitoring/dashboard.json, for Grafana's sidecar to find by its labels.
  dashboard:
    enabled: false
    labels: { grafana_dashboard: "1" }
    # Default: the release's.
    namespace: ""

networkPolicy:
  # Lets only jobs' pods and the peers below reach the operator.
  enabled: false
  # NetworkPolicy peers that may scrape /metrics.
  metricsFrom: []
  # In these namespaces, only jobs' pods may reach jobs' pods. Default: those in `namespaces`.
  jobNamespaces: []
