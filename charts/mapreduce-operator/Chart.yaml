apiVersion: v2
name: mapreduce-operator
description: Runs MapReduce jobs on Kubernetes, with no Hadoop to run
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.29.0-0"
keywords: [mapreduce, batch, operator]
