{{- if and (gt (int .Values.replicas) 1) (not .Values.remote) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "refloat.metadata" (list . "" nil) | nindent 2 }}
spec:
  maxUnavailable: 1
  # A broken Refloat must not block a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "refloat.labels" . | nindent 6 }}
{{- end }}
