# Lets a Refloat in another cluster read this management cluster. See docs/install.md.
# Generated from the chart with remote=true, by e2e/deploy/chart.test.ts.
apiVersion: v1
kind: Namespace
metadata:
  name: refloat
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: refloat-remote
  namespace: "refloat"
  labels:
    app.kubernetes.io/name: refloat
    app.kubernetes.io/instance: "refloat-remote"
---
# Kubernetes fills in a token that lasts until this Secret is deleted.
apiVersion: v1
kind: Secret
metadata:
  name: refloat-remote-token
  namespace: "refloat"
  labels:
    app.kubernetes.io/instance: refloat-remote
    app.kubernetes.io/name: refloat
  annotations:
    kubernetes.io/service-account.name: refloat-remote
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: refloat-remote
    app.kubernetes.io/name: refloat
  name: refloat:refloat-remote:read
rules:
  - apiGroups:
      - cluster.x-k8s.io
      - addons.cluster.x-k8s.io
      - clusterctl.cluster.x-k8s.io
      - operator.cluster.x-k8s.io
      - runtime.cluster.x-k8s.io
      - etcdcluster.cluster.x-k8s.io
      - vmware.infrastructure.cluster.x-k8s.io
      - bootstrap.cluster.x-k8s.io
      - controlplane.cluster.x-k8s.io
      - infrastructure.cluster.x-k8s.io
      - ipam.cluster.x-k8s.io
    resources: ["*"]
    verbs: [list, watch]
  - apiGroups:
      - containerservice.azure.com
      - kubernetesconfiguration.azure.com
      - network.azure.com
      - resources.azure.com
      - k0smotron.io
      - metal3.io
      - ipam.metal3.io
    resources: ["*"]
    verbs: [list, watch]
  - apiGroups: ["openstack.k-orc.cloud"]
    resources: ["images"]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events, resourcequotas]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: refloat-remote
    app.kubernetes.io/name: refloat
  name: refloat:refloat-remote:read-providers
rules:
  - apiGroups: [""]
    resources: [pods, services]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: refloat-remote
    app.kubernetes.io/name: refloat
  name: refloat:refloat-remote:read
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: refloat:refloat-remote:read
subjects:
  - kind: ServiceAccount
    name: refloat-remote
    namespace: "refloat"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: refloat-remote
    app.kubernetes.io/name: refloat
  name: refloat:refloat-remote:read-providers
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: refloat:refloat-remote:read-providers
subjects:
  - kind: ServiceAccount
    name: refloat-remote
    namespace: "refloat"
