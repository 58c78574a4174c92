import { describe, expect, test } from "vitest";
import { clusterKey } from "@/lib/api/cluster-id";
import type { ClusterReadiness } from "@/lib/api/rollouts";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import type { ClusterDraft, ClusterOptions } from "@/lib/demo/cluster-draft";
import { annotate, set } from "@/lib/demo/draft";
import { expireCertificates, failComponent, upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { addHealthCheck } from "@/lib/demo/incidents/health-checks";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { hookWorkers } from "@/lib/demo/incidents/upgrades";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { refTo } from "@/lib/kube/identity";
import { days, minutes, seconds } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { addTopology, setTopologyWorkers } from "@/lib/testing/upgrades";
import { openFindings } from "./checks/diagnosed";
import { describeReadiness, judgeReadiness } from "./readiness";
import { NO_UPGRADE_HISTORY, type UpgradeRecord } from "./record";

const TO = "v1.34.3";

function readyCluster(options: Partial<ClusterOptions> = {}): ClusterDraft {
  const draft = buildCluster(options);
  expireCertificates(draft, days(200));
  return draft;
}

const providers = () =>
  (
    [
      "cluster-api",
      "bootstrap-kubeadm",
      "control-plane-kubeadm",
      "infrastructure-openstack",
      "ipam-in-cluster",
    ] as const
  ).map((name) => buildProvider(name));

function judgeAll(diagnosis: Diagnosis, to = TO, history = NO_UPGRADE_HISTORY) {
  const context = { diagnosis, history, timeIn: () => NOW };
  return judgeReadiness(context, diagnosis.clusters(), to).map((row) => describeReadiness(row));
}

/** The verdict, then each check that does not pass, as "id result: detail". */
const linesOf = ({ verdict, checks }: ClusterReadiness) => [
  verdict,
  ...checks.filter(({ result }) => result !== "passed").map(({ id, result, detail }) => `${id} ${result}: ${detail}`),
];

const judge = (draft: ClusterDraft, to = TO) => linesOf(judgeAll(diagnose(draft, ...providers()), to)[0]);
const only = (id: string, draft: ClusterDraft, to = TO) => judge(draft, to).find((line) => line.startsWith(`${id} `));

describe.each(RELEASES)("in %s", (release) => {
  const topologyCluster = () => {
    const draft = readyCluster({ release });
    return { draft, clusterClass: addTopology(draft) };
  };

  test("a healthy cluster is ready, with or without a topology", () => {
    expect(judge(readyCluster({ release }))).toEqual(["ready"]);
    expect(judge(topologyCluster().draft)).toEqual(["ready"]);
  });

  test("a pause blocks before it is a finding, unless it is a health check's", () => {
    const draft = readyCluster({ release });
    annotate(addHealthCheck(draft), "cluster.x-k8s.io/paused");
    expect(only("pauses", draft)).toBeUndefined();
    pauseCluster(draft, minutes(1));
    expect(judge(draft)).toEqual(
      expect.arrayContaining(["blocked", "pauses failed: Cluster edge-1 is paused by kubectl-patch"]),
    );
  });

  test("a hook on a Machine or on the Cluster is a warning", () => {
    const { draft } = topologyCluster();
    annotate(draft.cluster, "before-upgrade.hook.cluster.cluster.x-k8s.io/approval");
    hookWorkers(draft);
    const names = draft.workers
      .map(({ machine }) => machine.metadata.name)
      .sort()
      .join(" and ");
    expect(judge(draft)).toEqual([
      "warnings",
      "hooks warning: The upgrade will not begin until the Cluster's annotation before-upgrade.hook.cluster.cluster.x-k8s.io/approval is removed. " +
        `${names} cannot be deleted until backup-operator removes the hook pre-drain.delete.hook.machine.cluster.x-k8s.io/snapshot`,
    ]);
  });

  test("a readiness gate that nothing sets blocks, and one that is met does not", () => {
    const { draft } = topologyCluster();
    setTopologyWorkers(draft, { readinessGates: [{ conditionType: "DriverReady" }] });
    expect(only("readiness-gates", draft)).toMatch(/failed: Nothing sets the readiness gate DriverReady/);
    for (const { machine } of draft.workers) draft.oldConditions(machine, ["DriverReady"], { ago: days(1) });
    expect(judge(draft)).toEqual(["ready"]);
  });

  test.each(["defer-upgrade", "hold-upgrade-sequence"])("%s is a warning, and leaves the group behind", (key) => {
    const { draft } = topologyCluster();
    setTopologyWorkers(draft, { metadata: { annotations: { [`topology.cluster.x-k8s.io/${key}`]: "" } } });
    expect(judge(draft)).toEqual([
      "warnings",
      expect.stringContaining(
        `deferred warning: MachineDeployment edge-1-workers is deferred by topology.cluster.x-k8s.io/${key}`,
      ),
      "worker-skew warning: MachineDeployment edge-1-workers would stay at v1.33.4, 1 minor version behind",
    ]);
  });

  test("OnDelete is a warning", () => {
    const draft = readyCluster({ release });
    set(draft.deployment, { [draft.either("spec.strategy.type", "spec.rollout.strategy.type")]: "OnDelete" });
    expect(judge(draft)).toEqual(["warnings", expect.stringMatching(/^on-delete warning/)]);
  });

  test("a topology takes no new version until the last has reached every Machine", () => {
    const { draft } = topologyCluster();
    set(draft.cluster, { "spec.topology.version": TO });
    upgradeControlPlane(draft, minutes(2));
    expect(only("version-step", draft, "v1.34.5")).toBe(
      "version-step failed: The version cannot be changed while the upgrade to v1.34.3 has not reached edge-1-cp and edge-1-workers",
    );
    expect(only("version-step", draft)).toBeUndefined();
    expect(only("rollout", draft)).toMatch(/warning: .*KubeadmControlPlane edge-1-cp is being upgraded to v1.34.3/);
  });

  test("a missing template, or a Secret that only the next Machine needs, blocks", () => {
    const draft = readyCluster({ release });
    set(draft.controlPlane, { "spec.kubeadmConfigSpec.files": [{ contentFrom: { secret: { name: "audit" } } }] });
    draft.remove(draft.find("OpenStackMachineTemplate", "edge-1-workers"));
    expect(only("references", draft)).toBe(
      "references failed: Secret audit does not exist, and KubeadmControlPlane edge-1-cp needs it. " +
        "OpenStackMachineTemplate edge-1-workers does not exist, and MachineDeployment edge-1-workers needs it",
    );
  });

  test("a ClusterClass that is not reconciled blocks", () => {
    const { draft, clusterClass } = topologyCluster();
    clusterClass.metadata.generation = 2;
    expect(only("class", draft)).toBe(
      "class failed: The controller has not reconciled the present spec of ClusterClass standard",
    );
  });

  test("an unhealthy member blocks before it is a finding", () => {
    const draft = readyCluster({ release });
    failComponent(draft, draft.member(), "SchedulerPodHealthy", "CrashLoopBackOff", seconds(5));
    expect(only("control-plane", draft)).toMatch(
      /failed: The member edge-1-cp-\w+ is not healthy: SchedulerPodHealthy/,
    );
    expect(only("findings", draft)).toMatch(/warning: Pending: /);
  });

  test("a health check is at its limit only while some Machine is unhealthy", () => {
    const draft = readyCluster({ release });
    const check = set(addHealthCheck(draft), { "status.expectedMachines": 2, "status.currentHealthy": 2 });
    expect(only("health-checks", draft)).toBeUndefined();
    set(check, { "status.currentHealthy": 1 });
    expect(only("health-checks", draft)).toMatch(/warning: MachineHealthCheck edge-1-workers is at its limit/);
  });

  test.each([
    [-days(1), /failed: .* expired at 2026-05-31/],
    [days(3), /warning: .* expire at 2026-06-04/],
  ])("certificates that expire in %d ms", (within, line) => {
    const draft = readyCluster({ release });
    expireCertificates(draft, within);
    expect(only("certificates", draft)).toMatch(line);
  });

  test("a class that lists versions allows a chained upgrade to those, and nothing else", () => {
    const { draft, clusterClass } = topologyCluster();
    expect(only("version-step", draft, "v1.35.1")).toMatch(/failed: .* skips a minor version. Upgrade to v1.34 first/);
    set(clusterClass, { "spec.kubernetesVersions": ["v1.33.4", "v1.34.3", "v1.35.1"] });
    expect(judge(draft, "v1.35.1")).toEqual(["ready"]);
    expect(judge(draft, "v1.35")).toEqual(["ready"]);
    expect(only("version-step", draft, "v1.34.2")).toMatch(/failed: ClusterClass standard does not list v1.34.2/);
    set(clusterClass, { spec: { upgrade: { external: { generateUpgradePlanExtension: "plan.ours" } } } });
    expect(only("version-step", draft, "v1.35.1")).toMatch(/not-checked: The extension plan.ours decides/);
  });
});

test.each([
  ["v1.33.4", undefined],
  ["v1.33", undefined],
  ["v1.33.10", undefined],
  ["v1.34.0+vendor1", undefined],
  ["v1.33.3", "version-step warning: v1.33.3 is older than v1.33.4"],
  ["v1.3", "version-step failed: v1.3 is older than v1.33.4, and a cluster cannot be downgraded"],
])("the step from v1.33.4 to %s", (to, line) => {
  expect(only("version-step", readyCluster(), to)).toBe(line);
});

test.each([
  ["v1.33.4", "v1.33.3", "failed: v1.33.3 is older than v1.33.4, and a cluster cannot be downgraded"],
  ["v1.34.0-rc.1", "v1.34.0", undefined],
  ["v1.33.4-vendor.2", "v1.33.4-vendor.1", undefined],
])("the step of a topology from %s to %s", (version, to, line) => {
  const draft = readyCluster({ version });
  addTopology(draft);
  expect(only("version-step", draft, to)).toBe(line && `version-step ${line}`);
});

describe("a control plane on its way from v1.33.4 to v1.34.3", () => {
  function upgrading(): ClusterDraft {
    const draft = readyCluster({ release: RELEASES[0] });
    upgradeControlPlane(draft, minutes(2));
    return draft;
  }

  test("may go back, but not on to the next minor version", () => {
    expect(only("version-step", upgrading(), "v1.33.4")).toMatch(/warning: v1.33.4 is older than v1.34.3$/);
    expect(only("version-step", upgrading(), "v1.35.0")).toMatch(/failed: v1.33.4 to v1.35.0 skips a minor version/);
  });

  test("takes another version in a topology whose check is turned off", () => {
    const draft = upgrading();
    addTopology(draft);
    set(draft.cluster, { "spec.topology.version": TO });
    annotate(draft.cluster, "unsafe.topology.cluster.x-k8s.io/disable-update-version-check");
    expect(only("version-step", draft, "v1.34.5")).toBeUndefined();
  });

  test("is not unhealthy for that alone", () => {
    const draft = upgrading();
    draft.oldConditions(draft.controlPlane, ["Ready=False/RollingUpdateInProgress"], { ago: minutes(2) });
    set(draft.controlPlane, { "status.readyReplicas": 2 });
    expect(only("control-plane", draft)).toBeUndefined();
    draft.oldConditions(draft.controlPlane, ["EtcdClusterHealthy=False/EtcdClusterUnhealthy"], { ago: minutes(1) });
    expect(only("control-plane", draft)).toMatch(/failed: .* is not healthy: EtcdClusterHealthy/);
    draft.member().machine.metadata.deletionTimestamp = draft.ago(minutes(1));
    expect(only("control-plane", draft)).toBeUndefined();
    expect(judge(draft)[0]).toBe("warnings");
  });
});

test("an answer that is kept changes with each object that goes", () => {
  const draft = readyCluster();
  const clusterClass = addTopology(draft);
  const templates = ["OpenStackMachineTemplate", "KubeadmConfigTemplate"].map((kind) => {
    draft.add(kind, "of-class", { age: days(1) }, {});
    return { templateRef: draft.ref(kind, "of-class") };
  });
  set(clusterClass, { "spec.workers.machineDeployments": [{ infrastructure: templates[0], bootstrap: templates[1] }] });
  set(draft.controlPlane, { "spec.kubeadmConfigSpec.files": [{ contentFrom: { secret: { name: "audit" } } }] });
  draft.add("Secret", "audit", { age: days(1) }, {});
  const objects = objectsOf(draft, ...providers());
  for (const object of objects.filter(({ metadata }) => metadata.namespace === draft.options.namespace)) {
    const cache = cacheOf("mgmt", objects);
    const diagnosis = diagnosisOf([cache]);
    judgeAll(diagnosis);
    diagnosis.invalidate("mgmt", cache.remove(refTo(object)));
    diagnosis.run(NOW);
    const [kept, fresh] = [diagnosis, diagnosisOf([cache])].map((it) =>
      judgeAll(it).flatMap(({ checks }) => checks.filter(({ id }) => id !== "findings")),
    );
    expect(kept, `${object.kind} ${object.metadata.name}`).toEqual(fresh);
  }
});

test.each([
  ["v1.33.1", undefined],
  ["v1.31.1", /warning: .* would stay at v1.31.1, 3 minor versions behind/],
  ["v1.30.1", /failed: .* would be 4 minor versions behind/],
  ["v1.35.0", /failed: .* may not be newer than its control plane/],
])("workers at %s", (version, line) => {
  const draft = readyCluster();
  set(draft.deployment, { "spec.template.spec.version": version });
  expect(only("worker-skew", draft)).toEqual(line && expect.stringMatching(line));
});

test.each([
  ["v1.11.0", "v1.34.0", "warning"],
  ["v1.11.1", "v1.34.0", "passed"],
  ["v1.12.7", "v1.36.0", "warning"],
  ["v1.12.8", "v1.36.0", "passed"],
  ["v1.14.0", "v1.37.0", "warning"],
  ["v1.14.3", "v1.37.0", "not-checked"],
  ["v1.14.3", "v1.30.0", "warning"],
  ["v1.99.0", "v1.34.0", "not-checked"],
  ["main", "v1.34.0", "not-checked"],
])("Cluster API %s and Kubernetes %s: %s", (installed, to, result) => {
  const core = buildProvider("cluster-api");
  set(core.inventory, { version: installed });
  const [{ checks }] = judgeAll(diagnose(readyCluster(), core), to);
  expect(checks.find(({ id }) => id === "capi-support")?.result).toBe(result);
});

test("a provider that is down blocks only its own clusters", () => {
  const all = [...providers(), buildProvider("infrastructure-aws")];
  all.at(-1).scaleToZero(minutes(1));
  const rows = judgeAll(diagnose(readyCluster(), readyCluster({ name: "other", infrastructure: "AWS" }), ...all));
  expect(rows.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual(["other blocked", "edge-1 ready"]);
  expect(linesOf(rows[0])).toContain("providers failed: The provider infrastructure-aws is down");
});

test("the core provider serves every cluster, even in a dump without CRDs", () => {
  const core = buildProvider("cluster-api");
  core.scaleToZero(minutes(1));
  const objects = objectsOf(readyCluster(), core).filter(({ kind }) => kind !== "CustomResourceDefinition");
  expect(linesOf(judgeAll(diagnosisOf([cacheOf("mgmt", objects)]))[0])).toContain(
    "providers failed: The provider cluster-api is down",
  );
});

describe("what cannot be seen never passes", () => {
  test("without providers, Secrets or certificate dates, the verdict is unchecked", () => {
    const draft = buildCluster();
    draft.remove(...draft.objects.filter(({ kind }) => kind === "Secret"));
    expect(linesOf(judgeAll(diagnose(draft))[0]).map((line) => line.split(":")[0])).toEqual([
      "unchecked",
      "references not-checked",
      "certificates not-checked",
      "providers not-checked",
      "capi-support not-checked",
    ]);
  });

  test("the missing right is named, and accepting one check accepts no other", () => {
    const cache = cacheOf("mgmt", objectsOf(readyCluster(), ...providers()));
    const problem = { cause: "forbidden", message: "forbidden", since: NOW };
    const kinds = cache.syncStatus.kinds.map((it) => (it.kind === "Secret" ? { ...it, state: "failed", problem } : it));
    cache.setSyncStatus({ ...cache.syncStatus, kinds });
    const diagnosis = diagnosisOf([cache]);
    const context = { diagnosis, history: NO_UPGRADE_HISTORY, timeIn: () => NOW };
    const accepting = (...ids) => linesOf(describeReadiness(judgeReadiness(context, diagnosis.clusters(), TO, ids)[0]));
    const line = expect.stringContaining("Refloat lacks the right to list and watch secrets in retail");
    expect([accepting(), accepting("surge"), accepting("references")]).toEqual([
      ["unchecked", line],
      ["unchecked", line],
      ["ready", line],
    ]);
  });

  test("certificates that a provider never reports are no unchecked check", () => {
    const draft = buildCluster();
    for (const object of [draft.controlPlane, draft.cluster.spec.controlPlaneRef]) object.kind = "TalosControlPlane";
    for (const { machine } of draft.members) machine.metadata.ownerReferences[0].kind = "TalosControlPlane";
    expect(only("certificates", draft)).toBeUndefined();
  });

  test("a cluster that cannot be read is blocked, and passes nothing", () => {
    const cache = cacheOf("mgmt", objectsOf(readyCluster(), ...providers()));
    const diagnosis = diagnosisOf([cache]);
    expect(judgeAll(diagnosis)[0].verdict).toBe("ready");
    const problem = { cause: "unreachable", message: "connection refused", since: NOW } as const;
    diagnosis.invalidate("mgmt", cache.setSyncStatus({ ...cache.syncStatus, state: "lost", problem }));
    diagnosis.run(NOW);
    const [{ verdict, checks }] = judgeAll(diagnosis);
    expect(verdict).toBe("blocked");
    expect(checks.filter(({ result }) => result === "passed")).toEqual([]);
  });
});

describe("room to surge", () => {
  const REUSE = "infrastructure.cluster.x-k8s.io/node-reuse";

  test.each([
    ["count/machines.cluster.x-k8s.io", "5", "5", "failed"],
    ["count/machines.cluster.x-k8s.io", "1k", "999", undefined],
    ["count/machinesets.cluster.x-k8s.io", "1", "1", "failed"],
    ["count/openstackservers.infrastructure.cluster.x-k8s.io", "2k", "2k", "failed"],
    ["secrets", "9", "9", "failed"],
    ["pods", "0", "0", undefined],
  ])("a ResourceQuota on %s of %s, with %s used", (resource, hard, used, result) => {
    const draft = readyCluster();
    const status = { hard: { [resource]: hard }, used: { [resource]: used } };
    draft.add("ResourceQuota", "limits", { age: days(1) }, { apiVersion: "v1", status });
    expect(only("surge", draft)).toEqual(
      result && expect.stringContaining(`surge failed: Free ${resource} in ResourceQuota limits: 0`),
    );
  });

  test.each([
    [{ pools: [{ start: "192.0.2.1", end: "192.0.2.2" }] }, "surge failed"],
    [{ pools: [{ start: "192.0.2.1", end: "192.0.2.3" }] }, undefined],
    [{ pools: [{ start: "192.0.2.2", subnet: "192.0.2.0/30" }] }, "surge failed"],
    [{ pools: [{ subnet: "2001:db8::/64" }] }, undefined],
    [{ pools: [{ subnet: "192.0.2.0/30" }], preAllocations: { host: "192.0.2.3" } }, "surge not-checked"],
  ])("the Metal3 pool %j that a data template names, with two addresses taken", (spec, result) => {
    const draft = readyCluster({ infrastructure: "Metal3" });
    const add = (apiVersion, kind, fields) => draft.add(kind, "nodes", { age: days(1) }, { apiVersion, ...fields });
    add("metal3.io/v1alpha1", "BareMetalHost", { "status.provisioning.state": "available" });
    add("ipam.metal3.io/v1alpha1", "IPPool", { spec, "status.indexes": { a: "192.0.2.1", b: "192.0.2.2" } });
    add("infrastructure.cluster.x-k8s.io/v1beta1", "Metal3DataTemplate", {
      "spec.networkData.networks.ipv4": [{ id: "a", ipAddressFromIPPool: "nodes" }],
    });
    set(draft.find("Metal3MachineTemplate", "edge-1-workers"), { "spec.template.spec.dataTemplate.name": "nodes" });
    expect(only("surge", draft)?.split(":")[0]).toBe(result);
  });

  function onPool(name: string, free: number | undefined): ClusterDraft {
    const draft = readyCluster({ name, workers: 4 });
    const pool = draft.add("InClusterIPPool", "nodes", { age: days(1) }, { status: { ipAddresses: { free } } });
    for (const { infrastructure: owner } of draft.workers) {
      const fields = { "spec.poolRef": draft.ref(pool.kind, "nodes"), "status.addressRef.name": owner.metadata.name };
      draft.addMember("IPAddressClaim", owner.metadata.name, { age: days(1), owner }, fields);
    }
    return draft;
  }

  test.each([
    [1, {}, undefined],
    [
      0,
      {},
      "failed: Free addresses in InClusterIPPool nodes: 0, and MachineDeployment a-workers needs 1 before it deletes a Machine",
    ],
    [0, { maxSurge: 0, maxUnavailable: 1 }, undefined],
    [
      0,
      { maxUnavailable: 1 },
      "warning: Free addresses in InClusterIPPool nodes: 0, and MachineDeployment a-workers would take 1 at once",
    ],
    [
      1,
      { maxSurge: "30%" },
      "warning: Free addresses in InClusterIPPool nodes: 1, and MachineDeployment a-workers would take 2 at once",
    ],
    [undefined, {}, "not-checked: The free addresses in InClusterIPPool nodes cannot be counted"],
  ])("%s free addresses with %j", (free, rollingUpdate, line) => {
    const draft = onPool("a", free);
    set(draft.deployment, { "spec.rollout.strategy": { rollingUpdate } });
    expect(only("surge", draft)).toBe(line && `surge ${line}`);
  });

  test("clusters that share a pool are counted together", () => {
    const rows = judgeAll(diagnose(onPool("a", 1), onPool("b", 1), ...providers()));
    expect(linesOf(rows[0])).toContain(
      "surge warning: Free addresses in InClusterIPPool nodes: 1, and 2 of these clusters would take 2 if upgraded together",
    );
  });

  test.each([
    ["a free host", {}, false],
    ["one in use", { "spec.consumerRef": { kind: "Metal3Machine", name: "other" } }, true],
    ["one being inspected", { "status.provisioning.state": "inspecting" }, true],
    ["one with an error", { "status.errorMessage": "no answer" }, true],
    ["one marked unhealthy", { "metadata.annotations": { "capi.metal3.io/unhealthy": "" } }, true],
    ["one that remediation has marked", { "metadata.annotations": { "capm3.metal3.io/unhealthy": "" } }, true],
    ["one kept for this group", { "metadata.labels": { rack: "a", [REUSE]: "md-edge-1-workers" } }, false],
    ["one kept for another", { "metadata.labels": { rack: "a", [REUSE]: "cp-edge-1-cp" } }, true],
    ["one that the template does not select", { "metadata.labels": { rack: "c" } }, true],
    ["one in another namespace", { "metadata.namespace": "other" }, true],
  ])("with %s", (_, fields, isBlocked) => {
    const draft = readyCluster({ infrastructure: "Metal3" });
    set(draft.controlPlane, { "spec.rollout.strategy.rollingUpdate.maxSurge": 0 });
    set(draft.find("Metal3MachineTemplate", "edge-1-workers"), {
      "spec.template.spec.hostSelector.matchExpressions": [{ key: "rack", operator: "in", values: ["a", "b"] }],
    });
    const free = {
      apiVersion: "metal3.io/v1alpha1",
      "metadata.labels": { rack: "a" },
      "status.provisioning.state": "available",
    };
    draft.add("BareMetalHost", "spare", { age: days(1) }, { ...free, ...fields });
    expect(only("surge", draft)).toEqual(
      isBlocked ? expect.stringMatching(/failed: Free BareMetalHosts for .*: 0/) : undefined,
    );
  });
});

test("a blocked drain is a warning until the workers have been upgraded since", () => {
  const diagnosis = diagnose(readyCluster(), ...providers());
  const key = clusterKey(diagnosis.clusters()[0]);
  const drains = new Map([[key, { at: NOW - days(3), by: "Pod shop/db-0: cannot evict pod" }]]);
  const after = (ago: number) => {
    const upgrade = { startedAt: NOW - ago, ended: { at: NOW, outcome: "done" }, groups: [{ type: "deployment" }] };
    return linesOf(
      judgeAll(diagnosis, TO, { ...NO_UPGRADE_HISTORY, drains, latest: new Map([[key, upgrade as UpgradeRecord]]) })[0],
    );
  };
  expect(after(days(4))).toEqual([
    "warnings",
    "history warning: A drain was blocked on 2026-05-29: Pod shop/db-0: cannot evict pod",
  ]);
  expect(after(days(2))).toEqual(["ready"]);
  expect(linesOf(judgeAll(diagnosis, TO, { ...NO_UPGRADE_HISTORY, drains: "unreadable" })[0])).toEqual([
    "unchecked",
    "history not-checked: Its history cannot be read just now",
  ]);
});

test.each(["workers", "members"])("the skew of the %s is that of their kubelets, in a topology too", (role) => {
  const draft = readyCluster();
  addTopology(draft);
  for (const { machine } of draft[role]) set(machine, { "status.nodeInfo.kubeletVersion": "v1.30.9" });
  expect(only("worker-skew", draft)).toMatch(/failed: .* at v1.30.9 would be 4 minor versions behind/);
  expect(only("version-step", draft)).toBeUndefined();
});

test.each([
  ["RKE2ControlPlane", "v1.33.4+rke2r1", "v1.34.3", /failed: .* such as v1.34.3\+rke2r1$/],
  ["RKE2ControlPlane", "v1.33.4+rke2r1", "v1.34.3+rke2r2", /^none$/],
  ["RKE2ControlPlane", "v1.33.4+rke2r1", "v1.34", /^none$/],
  ["ROSAControlPlane", "4.19.3", "v1.33.4", /not-checked: Its version, 4.19.3, is its distribution's own/],
  ["AWSManagedControlPlane", "v1.33.4", "v1.35.0", /^none$/],
  ["GCPManagedControlPlane", "v1.33.4", "v1.35.0", /failed: .* skips a minor version/],
])("the step of a %s from %s to %s", (kind, version, to, line) => {
  const draft = readyCluster({ controlPlane: "AWSManaged", infrastructure: "AWS", version });
  for (const object of [draft.controlPlane, draft.cluster.spec.controlPlaneRef]) object.kind = kind;
  expect(only("version-step", draft, to) ?? "none").toMatch(line);
});

test("a finding that has cleared, and only waits to close, is a warning", () => {
  const finding = { severity: "warning", summary: "A drain does not finish" };
  expect(openFindings({ state: "stuck" }, [finding], [])).toMatchObject([{ result: "failed" }]);
  expect(openFindings({ state: "healthy" }, [{ ...finding, clearedAt: "2026-06-01T12:00:00Z" }], [])).toMatchObject([
    { result: "warning", detail: "Has only just cleared: A drain does not finish" },
  ]);
});
