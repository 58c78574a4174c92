{{- if not .Values.remote }}
{{- $usesSqlite := not .Values.database.secretName }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "refloat.metadata" (list . "" nil) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if $usesSqlite }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
    {{- end }}
  selector:
    matchLabels:
      {{- include "refloat.labels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "refloat.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        # Refloat reads its config only as it starts.
        checksum/config: {{ include "refloat.config" . | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "refloat.serviceAccount" . }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $key, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- if gt (int .Values.replicas) 1 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "refloat.labels" . | nindent 14 }}
      {{- end }}
      containers:
        - name: refloat
          image: {{ include "refloat.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --config=/etc/refloat/refloat.yaml
            {{- if .Values.statusOnly }}
            - --status-only
            {{- end }}
          {{- if or .Values.env (not $usesSqlite) }}
          env:
            {{- if not $usesSqlite }}
            - name: REFLOAT_DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: {{ .Values.database.secretName | quote }}
                  key: {{ .Values.database.secretKey | quote }}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
          ports:
            - { name: http, containerPort: {{ .Values.config.port }} }
            - { name: metrics, containerPort: {{ .Values.config.metrics.port }} }
            {{- with include "refloat.statusPort" . }}
            - { name: status, containerPort: {{ . }} }
            {{- end }}
          # The metrics port answers a kubelet even where the console listens on loopback.
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if not $usesSqlite }}
          # Gives the Service time to stop sending requests here.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          {{- end }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - { name: config, mountPath: /etc/refloat/refloat.yaml, subPath: refloat.yaml, readOnly: true }
            - { name: tmp, mountPath: /tmp }
            {{- if $usesSqlite }}
            - { name: data, mountPath: /var/lib/refloat }
            {{- end }}
            {{- range $index, $secret := .Values.secrets }}
            - { name: secret-{{ $index }}, mountPath: /etc/refloat/secrets/{{ $secret }}, readOnly: true }
            {{- end }}
            {{- if .Values.tokenAudiences }}
            - { name: tokens, mountPath: /var/run/secrets/refloat, readOnly: true }
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
        {{- with .Values.extraContainers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      volumes:
        - name: config
          configMap: { name: {{ include "refloat.name" . }} }
        - name: tmp
          emptyDir: {}
        {{- if $usesSqlite }}
        - name: data
          {{- if .Values.persistence.enabled }}
          persistentVolumeClaim:
            claimName: {{ .Values.persistence.existingClaim | default (include "refloat.name" .) | quote }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- end }}
        {{- range $index, $secret := .Values.secrets }}
        - name: secret-{{ $index }}
          secret: { secretName: {{ quote $secret }} }
        {{- end }}
        {{- with .Values.tokenAudiences }}
        - name: tokens
          projected:
            sources:
              {{- range . }}
              - serviceAccountToken: { audience: {{ quote . }}, path: {{ quote . }}, expirationSeconds: 600 }
              {{- end }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
