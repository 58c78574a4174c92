{{- /* Refuses values that would install something broken or unsafe. It renders nothing. */ -}}
{{- with .Values }}

{{- if and (or .rbac.logs .rbac.restoreProvider) (not .rbac.providerNamespaces) }}
  {{- fail "rbac.logs and rbac.restoreProvider need rbac.providerNamespaces. To list them: kubectl get deployments -A -l cluster.x-k8s.io/provider" }}
{{- end }}
{{- if and .rbac.impersonation.enabled (eq (empty .rbac.impersonation.users) (not .rbac.impersonation.anyUser)) }}
  {{- fail "rbac.impersonation needs either users or anyUser. anyUser includes the cluster's administrators." }}
{{- end }}
{{- if not (or .serviceAccount.create .serviceAccount.name) }}
  {{- fail "Without serviceAccount.create, serviceAccount.name must name an account that exists." }}
{{- end }}

{{- if and .remoteUser (not .remote) }}
  {{- fail "remoteUser: needs remote: true" }}
{{- end }}
{{- if not .remote }}
{{- if not .image.repository }}
  {{- fail "Set image.repository. No image is published: build one with 'docker build -f deploy/Dockerfile .', and push it to your registry." }}
{{- end }}
{{- if and (gt (int .replicas) 1) (not .database.secretName) }}
  {{- fail "Several replicas need PostgreSQL, because they cannot share SQLite. Set database.secretName." }}
{{- end }}
{{- if .config.dataDir }}
  {{- fail "Leave out config.dataDir. The chart puts the database on the volume that persistence describes." }}
{{- end }}
{{- if .config.databaseUrl }}
  {{- fail "config ends up in a ConfigMap, so put the database's URL in a Secret, and set database.secretName." }}
{{- end }}
{{- range (.config.alerts).receivers }}
{{- if and .url (or (eq .type "slack") (regexMatch "^[^/]*//[^/]*@" .url)) }}
  {{- fail "config ends up in a ConfigMap, and this receiver's url is a credential. Put it in a Secret, and set urlFile." }}
{{- end }}
{{- end }}
{{- if ne (empty .config.auth) (empty .config.publicUrl) }}
  {{- fail "config.auth and config.publicUrl need each other." }}
{{- end }}
{{- if and .rbac.impersonation.enabled (not .config.auth) }}
  {{- fail "rbac.impersonation needs config.auth, to know whom to impersonate." }}
{{- end }}
{{- if and (not (include "refloat.isReachable" $)) (or .ingress.enabled (ne .service.type "ClusterIP")) }}
  {{- fail "An Ingress or an exposed Service needs config.auth. Without sign-in the console listens on loopback only: use kubectl port-forward." }}
{{- end }}
{{- if and .ingress.enabled (eq (empty .ingress.host) (empty .config.publicUrl)) }}
  {{- fail "The Ingress takes its host from config.publicUrl. Set ingress.host instead only for statusOnly without sign-in." }}
{{- end }}
{{- if and .config.auth (or .statusOnly (.config.status).port) (not (has "status" (.config.auth.public | default list))) }}
  {{- fail "statusOnly and config.status.port serve the status page without sign-in, so config.auth.public must list status." }}
{{- end }}
{{- end }}

{{- end }}
