{{- if and .Values.serviceAccount.create (not .Values.remoteUser) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "refloat.serviceAccount" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "refloat.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if and .Values.remote (not .Values.remoteUser) }}
---
# Kubernetes fills in a token that lasts until this Secret is deleted.
apiVersion: v1
kind: Secret
metadata:
  {{- include "refloat.metadata" (list . "-token" nil) | nindent 2 }}
  annotations:
    kubernetes.io/service-account.name: {{ include "refloat.serviceAccount" . }}
type: kubernetes.io/service-account-token
{{- end }}
