import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { Paging } from "@/lib/api/paging";
import type { MachineRow } from "@/lib/api/views";
import { compareText } from "@/lib/api/words";
import { healthOf } from "@/lib/capi/analysis/health";
import type { Machine } from "@/lib/capi/model/machine";
import { readClusterOrParts } from "@/lib/capi/model/read-cluster";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { displayName } from "@/lib/kube/identity";
import { page } from "./paging";
import { stateOf } from "./tree";

const MOST_ADDRESSES = 4;

function toMachineRow(machine: Machine, isStale: boolean, findings: readonly Finding[]): MachineRow {
  const { key, name, role, version, nodeName: node, addresses, providerId } = machine;
  const { tone, state } = stateOf(machine, healthOf(machine));
  const severity = findings.find(({ object }) => object === displayName(machine))?.severity;
  return {
    key,
    name,
    role,
    version,
    node,
    addresses: addresses.slice(0, MOST_ADDRESSES),
    providerId,
    tone: isStale ? "unknown" : severity && severity !== "info" ? severity : tone,
    state: isStale ? `Last seen: ${state}` : state,
  };
}

/** The control plane first. Null if there is no such cluster. */
export function machinesView(diagnosis: DiagnosisResults, input: ClusterId & Paging) {
  const reader = diagnosis.reader(input.managementCluster);
  const summary = diagnosis.cluster(input)?.summary;
  const cluster = reader && summary && readClusterOrParts(reader, input.namespace, input.name);
  if (!cluster) return null;
  const sorted = cluster.machines.toSorted((a, b) => compareText(a.role, b.role) || compareText(a.name, b.name));
  const { rows, offset, total } = page(sorted, input);
  const findings = diagnosis.findingsOf(input);
  return { rows: rows.map((machine) => toMachineRow(machine, summary.state === "unknown", findings)), offset, total };
}
