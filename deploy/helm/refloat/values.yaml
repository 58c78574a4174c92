# docs/install.md explains these, and values.schema.json checks them.

# No image is published. Build deploy/Dockerfile, and push it where the cluster can pull it.
image:
  repository: ""
  tag: "" # Default: the chart's appVersion
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# refloat.yaml. The chart fills in host, dataDir and, for this cluster's entry, allowWrites, workloads and impersonate.
config:
  port: 3000
  metrics:
    host: 0.0.0.0
    port: 9090
  # An entry without a kubeconfig is the cluster that Refloat runs in.
  managementClusters:
    - name: in-cluster
  # The labels of Clusters that become columns, filters and alert labels.
  # labels: [team, env]

# Names of Secrets to mount. config then finds the key KEY of the Secret NAME at secrets/NAME/KEY.
secrets: []
env: []

# Serves the status page, and no console.
statusOnly: false

# Installs no Refloat: only its account, rights and a token, for a Refloat that runs in another cluster.
remote: false
# With remote: the user as whom this cluster knows that Refloat. It gets the rights, and no account or token is made.
remoteUser: ""
# For each audience, a token of the Pod's account that lasts 10 minutes, at /var/run/secrets/refloat/AUDIENCE.
tokenAudiences: []

rbac:
  # RBAC has no wildcard for "ends in cluster.x-k8s.io". The usual groups are built in, and these add to them.
  extraApiGroups: []
  # Other kinds that Cluster API's objects refer to, or that a provider installs.
  otherKinds:
    - apiGroups: [openstack.k-orc.cloud]
      resources: [images]
  # Where the providers run. logs and restoreProvider need this, and it keeps read from Pods elsewhere.
  providerNamespaces: []

  read: true
  # Kubernetes cannot grant metadata without the data: whoever has this token can read every Secret.
  secretMetadata: false
  logs: false
  # Whoever has a token with any of the following can gain more rights. See docs/install.md.
  # Looks into workload clusters, through their kubeconfig Secrets.
  workloads:
    enabled: false
    namespaces: [] # Default: all
    clusters: [] # By name. Default: every Secret
  remedies: false
  restoreProvider: false
  labelForMove: false
  impersonation:
    enabled: false
    # As the API server sees them, with any prefix.
    groups: []
    users: []
    # Instead of users. It includes the cluster's administrators.
    anyUser: false

serviceAccount:
  create: true
  name: "" # Default: the release's
  annotations: {}

# More than one needs a database.
replicas: 1
# A Secret that holds a PostgreSQL URL. Without one, Refloat uses SQLite on the volume below.
database:
  secretName: ""
  secretKey: url
persistence:
  enabled: true
  existingClaim: ""
  storageClass: "" # Default: the cluster's
  size: 5Gi

# Only with config.auth or statusOnly. Otherwise Refloat listens on loopback, for kubectl port-forward.
service:
  type: ClusterIP
  port: 80
  # A sign-in proxy's port, if one runs in extraContainers.
  targetPort: http
  annotations: {}
# Its host and path are those of config.publicUrl.
ingress:
  enabled: false
  className: ""
  annotations: {}
  tlsSecretName: ""
  host: "" # For statusOnly without a publicUrl

# The first two need the Prometheus Operator. Their labels are what your Prometheus selects them by.
serviceMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
grafanaDashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

# Enough for about 1,000 clusters.
resources:
  requests:
    cpu: 250m
    memory: 512Mi
  limits:
    memory: 2Gi
# A running remedy may take 2 minutes to read afresh, and 40 s for each of two writes and its Event.
terminationGracePeriodSeconds: 240

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
extraContainers: []
extraVolumes: []
extraVolumeMounts: []
