{{- if not .Values.remote }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "refloat.metadata" (list . "" nil) | nindent 2 }}
data:
  refloat.yaml: |
    {{- include "refloat.config" . | nindent 4 }}
{{- end }}
