{{- if and .Values.ingress.enabled (not .Values.remote) }}
{{- $url := .Values.config.publicUrl | default (printf "https://%s" .Values.ingress.host) | urlParse }}
{{- $path := .Values.statusOnly | ternary "" (trimSuffix "/" $url.path) }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "refloat.metadata" (list . "" nil) | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
    - hosts: [{{ quote $url.hostname }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $url.hostname }}
      http:
        paths:
          - path: {{ $path | default "/" | quote }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "refloat.name" . }}
                port: { name: http }
{{- end }}
