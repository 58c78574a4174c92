{{/* Short enough for a suffix, within the 63 characters of a Service's name. */}}
{{- define "refloat.name" -}}
{{- contains "refloat" .Release.Name | ternary .Release.Name (printf "%s-refloat" .Release.Name) | trunc 53 | trimSuffix "-" -}}
{{- end }}

{{- define "refloat.labels" -}}
app.kubernetes.io/name: refloat
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes the root, a suffix for the name, and further labels. */}}
{{- define "refloat.metadata" -}}
{{- $root := index . 0 -}}
name: {{ include "refloat.name" $root }}{{ index . 1 }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- merge (include "refloat.labels" $root | fromYaml) (index . 2 | default dict) | toYaml | nindent 2 }}
{{- end }}

{{- define "refloat.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (include "refloat.name" .) -}}
{{- end }}

{{- define "refloat.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end -}}
{{- end }}

{{/* Not empty if Refloat answers beyond its Pod. */}}
{{- define "refloat.isReachable" -}}
{{- if or .Values.config.auth .Values.statusOnly }}true{{ end -}}
{{- end }}

{{/* The status page's own port, if it has one. */}}
{{- define "refloat.statusPort" -}}
{{- if not .Values.statusOnly }}{{ with (.Values.config.status).port }}{{ . }}{{ end }}{{ end -}}
{{- end }}

{{/* refloat.yaml: the config value, with what follows from the other values wherever it says nothing. */}}
{{- define "refloat.config" -}}
{{- $config := deepCopy .Values.config -}}
{{- $rbac := .Values.rbac -}}
{{- $_ := set $config "host" ($config.host | default (include "refloat.isReachable" . | empty | ternary "127.0.0.1" "0.0.0.0")) -}}
{{- if not .Values.database.secretName -}}
  {{- $_ := set $config "dataDir" "/var/lib/refloat" -}}
{{- end -}}
{{- if include "refloat.statusPort" . -}}
  {{- $_ := set $config.status "host" ($config.status.host | default "0.0.0.0") -}}
{{- end -}}
{{- range $entry := $config.managementClusters -}}
  {{- if not (or $entry.kubeconfig $config.kubeconfig) -}}
    {{- if not (hasKey $entry "allowWrites") -}}
      {{- $_ := set $entry "allowWrites" (or $rbac.remedies $rbac.restoreProvider $rbac.labelForMove $rbac.impersonation.enabled) -}}
    {{- end -}}
    {{- if and $rbac.workloads.enabled (not (hasKey $entry "workloads")) -}}
      {{- $_ := set $entry "workloads" true -}}
    {{- end -}}
    {{- if and $rbac.impersonation.enabled (not (hasKey $entry "impersonate")) -}}
      {{- $_ := set $entry "impersonate" true -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toYaml $config -}}
{{- end }}
