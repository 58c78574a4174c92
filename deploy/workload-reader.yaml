# All that Refloat reads in a workload cluster. Bind it there to an account of your own: see docs/workloads.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: refloat-workload-reader
rules:
  - apiGroups: [""]
    resources: [nodes, pods, namespaces, persistentvolumes]
    verbs: [list]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [volumeattachments]
    verbs: [list]
  - nonResourceURLs: [/metrics]
    verbs: [get]
