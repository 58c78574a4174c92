{{- with .Values.persistence }}
{{- if and .enabled (not (or .existingClaim $.Values.database.secretName $.Values.remote)) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "refloat.metadata" (list $ "" nil) | nindent 2 }}
  # It holds the audit log.
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote .size }}
{{- end }}
{{- end }}
