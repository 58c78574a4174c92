import { minutes } from "@/lib/kube/time";
import { buildCluster } from "../cluster";
import type { ClusterDraft } from "../cluster-draft";
import { annotate, label, set, uuid, type Draft } from "../draft";
import { pauseCluster } from "./pause";

/** What a move makes on the target: the same specs under new UIDs, paused, and without a status. */
function copyOf(source: ClusterDraft, ago: number): ClusterDraft {
  const copy = buildCluster(source.options);
  copy.cluster.metadata.labels = { ...source.cluster.metadata.labels };
  for (const object of copy.objects) {
    set(object, {
      status: undefined,
      "metadata.creationTimestamp": copy.ago(ago),
      "metadata.uid": uuid(`${object.metadata.uid}`),
    });
    for (const owner of object.metadata.ownerReferences ?? []) owner.uid = uuid(`${owner.uid}`);
  }
  pauseCluster(copy, ago + minutes(1), "clusterctl");
  return copy;
}

const partsOf = ({ members, workers }: ClusterDraft) => [...members, ...workers];

/** The deepest levels of the owner graph: a Machine's provider objects and bootstrap Secret. */
function removeBelowMachines(draft: ClusterDraft): void {
  for (const { machine, infrastructure, server, bootstrap } of partsOf(draft)) {
    draft.remove(infrastructure, server, bootstrap, draft.find("Secret", machine.metadata.name));
  }
}

/** Kills a move of this cluster at one step, and gives the target's side. */
export function interruptMove(
  source: ClusterDraft,
  step: "creating" | "copied" | "deleting",
  ago: number,
): ClusterDraft {
  pauseCluster(source, ago + minutes(1), "clusterctl");
  const target = copyOf(source, ago);
  if (step === "creating") {
    removeBelowMachines(target);
    target.remove(...partsOf(target).map(({ machine }) => machine), target.find("Secret", `${target.name}-ca`));
  }
  if (step === "deleting") {
    removeBelowMachines(source);
    annotate(source.member().machine, "clusterctl.cluster.x-k8s.io/delete-for-move");
  }
  return target;
}

/** New workers boot from an ORC Image. It has the move label, and its CRD is one that clusterctl does not list. */
export function bootFromImage(draft: ClusterDraft, name = "node-image"): Draft {
  set(draft.find("OpenStackMachineTemplate", `${draft.name}-workers`), {
    "spec.template.spec.image": { imageRef: { name } },
  });
  const content = { diskFormat: "qcow2", download: { url: "https://images.example.com/node.qcow2" } };
  const cloudCredentialsRef = { cloudName: "openstack", secretName: `${draft.name}-cloud-config` };
  const image = draft.add(
    "Image",
    name,
    { age: draft.options.age },
    { spec: { cloudCredentialsRef, managementPolicy: "managed", resource: { content } } },
  );
  label(image, "clusterctl.cluster.x-k8s.io/move");
  return image;
}
