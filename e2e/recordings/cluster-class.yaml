# The ClusterClass behind the recordings in this folder. It runs on Cluster API's in-memory provider.
# Its health check gives up on a Machine after 150 seconds, so that a remediation loop is quick to record.
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: { name: small }
spec:
  infrastructure:
    templateRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevClusterTemplate, name: small }
  controlPlane:
    templateRef: { apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: small }
    machineInfrastructure:
      templateRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: sound }
  workers:
    machineDeployments:
      - class: unchecked
        bootstrap: &plain
          templateRef: { apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: plain }
        infrastructure: &sound
          templateRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: sound }
      - class: checked
        bootstrap: *plain
        infrastructure: *sound
        healthCheck: &impatient
          checks: { nodeStartupTimeoutSeconds: 150 }
      - class: never-joins
        bootstrap: *plain
        infrastructure:
          templateRef:
            { apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: never-joins }
        healthCheck: *impatient
      - class: needs-secret
        bootstrap:
          templateRef:
            { apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: needs-secret }
        infrastructure: *sound
        healthCheck: *impatient
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevClusterTemplate
metadata: { name: small }
spec: { template: { spec: { backend: { inMemory: {} } } } }
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: { name: small }
spec: { template: { spec: { kubeadmConfigSpec: { format: cloud-config } } } }
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: { name: sound }
spec: { template: { spec: { backend: { inMemory: { vm: { provisioning: { startupDuration: 5s } } } } } } }
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: { name: never-joins }
spec: { template: { spec: { backend: { inMemory: { node: { provisioning: { startupDuration: 100h } } } } } } }
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: { name: plain }
spec: { template: { spec: { format: cloud-config } } }
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: { name: needs-secret }
spec:
  template:
    spec:
      files:
        - { path: /etc/proxy.conf, contentFrom: { secret: { name: proxy-settings, key: proxy.conf } } }
