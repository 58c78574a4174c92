{{- with .Values.rbac }}
{{- if .read }}
{{- include "refloat.grant" (dict "root" $ "part" "read" "rules" "refloat.rules.read") }}
{{- include "refloat.grant" (dict "root" $ "part" "read-providers" "rules" "refloat.rules.readProviders" "namespaces" .providerNamespaces) }}
{{- end }}
{{- if .secretMetadata }}
{{- include "refloat.grant" (dict "root" $ "part" "secret-metadata" "rules" "refloat.rules.secretMetadata") }}
{{- end }}
{{- if .logs }}
{{- include "refloat.grant" (dict "root" $ "part" "logs" "rules" "refloat.rules.logs" "namespaces" .providerNamespaces) }}
{{- end }}
{{- if .workloads.enabled }}
{{- include "refloat.grant" (dict "root" $ "part" "workloads" "rules" "refloat.rules.workloads" "namespaces" .workloads.namespaces) }}
{{- end }}
{{- if .remedies }}
{{- include "refloat.grant" (dict "root" $ "part" "remedies" "rules" "refloat.rules.remedies") }}
{{- end }}
{{- if .restoreProvider }}
{{- include "refloat.grant" (dict "root" $ "part" "restore-provider" "rules" "refloat.rules.restoreProvider" "namespaces" .providerNamespaces) }}
{{- end }}
{{- if .labelForMove }}
{{- include "refloat.grant" (dict "root" $ "part" "label-for-move" "rules" "refloat.rules.labelForMove") }}
{{- end }}
{{- if .impersonation.enabled }}
{{- include "refloat.grant" (dict "root" $ "part" "impersonation" "rules" "refloat.rules.impersonation") }}
{{- end }}
{{- end }}
