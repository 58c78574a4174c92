{{- if not .Values.remote }}
{{- if include "refloat.isReachable" . }}
apiVersion: v1
kind: Service
metadata:
  {{- include "refloat.metadata" (list . "" nil) | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "refloat.labels" . | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: {{ .Values.service.targetPort }} }
{{- end }}
{{- with include "refloat.statusPort" . }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "refloat.metadata" (list $ "-status" nil) | nindent 2 }}
spec:
  selector:
    {{- include "refloat.labels" $ | nindent 4 }}
  ports:
    - { name: status, port: {{ . }}, targetPort: status }
{{- end }}
---
# Apart from the console's, so that exposing that never exposes a port without sign-in.
apiVersion: v1
kind: Service
metadata:
  {{- include "refloat.metadata" (list . "-metrics" (dict "app.kubernetes.io/component" "metrics")) | nindent 2 }}
spec:
  selector:
    {{- include "refloat.labels" . | nindent 4 }}
  ports:
    - { name: metrics, port: {{ .Values.config.metrics.port }}, targetPort: metrics }
{{- end }}
