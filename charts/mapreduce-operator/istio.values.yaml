# For Istio's strict mode, which refuses calls to a pod that no Service covers. Our ports leave the mesh, and use our own TLS.
podAnnotations:
  traffic.sidecar.istio.io/excludeInboundPorts: "8080,8443"
  traffic.sidecar.istio.io/excludeOutboundPorts: "8080,8443"
jobs:
  encryption: true
  podTemplate:
    metadata:
      annotations:
        traffic.sidecar.istio.io/excludeInboundPorts: "7070"
        traffic.sidecar.istio.io/excludeOutboundPorts: "7070,8443"
