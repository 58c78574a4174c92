{{/* The groups whose kinds make up a cluster. */}}
{{- define "refloat.providerGroups" -}}
{{- $usual := list "bootstrap.cluster.x-k8s.io" "controlplane.cluster.x-k8s.io" "infrastructure.cluster.x-k8s.io" "ipam.cluster.x-k8s.io" -}}
{{- concat $usual .Values.rbac.extraApiGroups | uniq | toYaml -}}
{{- end }}

{{/* Takes root, part and rules, and grants them in namespaces, or else everywhere. */}}
{{- define "refloat.grant" -}}
{{- $root := .root -}}
{{- $name := printf "%s:%s:%s" $root.Release.Namespace (include "refloat.name" $root) .part -}}
{{- range $namespace := .namespaces | default (list "") }}
{{- $kind := empty $namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := dict "name" $name "labels" (include "refloat.labels" $root | fromYaml) }}
{{- if $namespace }}{{ $_ := set $metadata "namespace" $namespace }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- include $.rules $root | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name }}
subjects:
  {{- if $root.Values.remoteUser }}
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: {{ $root.Values.remoteUser | quote }}
  {{- else }}
  - kind: ServiceAccount
    name: {{ include "refloat.serviceAccount" $root }}
    namespace: {{ $root.Release.Namespace | quote }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Refloat only ever lists and watches, also when a plan reads afresh. */}}
{{- define "refloat.rules.read" }}
- apiGroups:
    - cluster.x-k8s.io
    - addons.cluster.x-k8s.io
    - clusterctl.cluster.x-k8s.io
    - operator.cluster.x-k8s.io
    - runtime.cluster.x-k8s.io
    - etcdcluster.cluster.x-k8s.io
    - vmware.infrastructure.cluster.x-k8s.io
    {{- include "refloat.providerGroups" . | nindent 4 }}
  resources: ["*"]
  verbs: [list, watch]
{{- /* The groups in which providers keep hosts, addresses, cloud resources and hosted control planes. */}}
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
{{- range .Values.rbac.otherKinds }}
- apiGroups: {{ toJson .apiGroups }}
  resources: {{ toJson .resources }}
  verbs: [list, watch]
{{- end }}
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
{{- end }}

{{- define "refloat.rules.readProviders" }}
- apiGroups: [""]
  resources: [pods, services]
  verbs: [list, watch]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [list, watch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [list, watch]
{{- end }}

{{- define "refloat.rules.secretMetadata" }}
- apiGroups: [""]
  resources: [secrets, configmaps]
  verbs: [list, watch]
{{- end }}

{{- define "refloat.rules.logs" }}
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
{{- end }}

{{/* RBAC cannot grant the names that end in -kubeconfig, so this is every Secret unless clusters are named. */}}
{{- define "refloat.rules.workloads" }}
- apiGroups: [""]
  resources: [secrets]
  verbs: [get]
  {{- with .Values.rbac.workloads.clusters }}
  resourceNames:
    {{- range . }}
    - {{ printf "%s-kubeconfig" . | quote }}
    {{- end }}
  {{- end }}
{{- end }}

{{/* The Event that names who ran a remedy. */}}
{{- define "refloat.rules.announce" }}
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}

{{/* "*" takes in /status, which clear-failure patches. */}}
{{- define "refloat.rules.remedies" }}
- apiGroups:
    - cluster.x-k8s.io
    {{- include "refloat.providerGroups" . | nindent 4 }}
  resources: ["*"]
  verbs: [patch]
- apiGroups: [cluster.x-k8s.io]
  resources: [machines]
  verbs: [delete]
{{- include "refloat.rules.announce" . }}
{{- end }}

{{- define "refloat.rules.restoreProvider" }}
- apiGroups: [apps]
  resources: [deployments]
  verbs: [patch]
{{- include "refloat.rules.announce" . }}
{{- end }}

{{- define "refloat.rules.labelForMove" }}
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [patch]
- apiGroups:
    {{- include "refloat.providerGroups" . | nindent 4 }}
  resources: ["*"]
  verbs: [patch]
{{- range .Values.rbac.otherKinds }}
- apiGroups: {{ toJson .apiGroups }}
  resources: {{ toJson .resources }}
  verbs: [patch]
{{- end }}
{{- /* A patch answers with the whole object, so this would otherwise be a second way to read Secrets. */}}
{{- if .Values.rbac.secretMetadata }}
- apiGroups: [""]
  resources: [secrets, configmaps]
  verbs: [patch]
{{- end }}
{{- include "refloat.rules.announce" . }}
{{- end }}

{{/* A rule with no resourceNames allows every name, so an empty list must give no rule. */}}
{{- define "refloat.rules.impersonation" }}
{{- with .Values.rbac.impersonation }}
{{- if or .users .anyUser }}
- apiGroups: [""]
  resources: [users]
  verbs: [impersonate]
  {{- with .users }}
  resourceNames: {{ toJson . }}
  {{- end }}
{{- end }}
{{- with .groups }}
- apiGroups: [""]
  resources: [groups]
  verbs: [impersonate]
  resourceNames: {{ toJson . }}
{{- end }}
{{- end }}
{{- include "refloat.rules.announce" . }}
{{- end }}
