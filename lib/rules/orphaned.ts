import { count } from "@/lib/api/words";
import { latest, minutes } from "@/lib/kube/time";
import { cite, defineRule } from "./rule";

export const orphaned = defineRule({
  id: "orphaned",
  scope: "orphans",
  severity: "warning",
  patience: minutes(15),
  detect({ namespace, name, parts }) {
    const [first] = parts;
    if (!first) return [];
    const isDeleting = parts.every((part) => part.isDeleting);
    return [
      {
        object: first,
        groupKey: "",
        since: latest(parts.flatMap(({ createdAt, deletingSince }) => [createdAt, deletingSince])),
        // Nothing records when a Cluster was deleted.
        undated: true,
        summary: `Cluster ${name} does not exist, but ${count(parts.length, "object")} of it ${parts.length > 1 ? "remain" : "remains"}`,
        evidence: parts.map((part) =>
          cite(part, `${part.isDeleting ? "Is being deleted, and names" : "Names"} Cluster ${namespace}/${name}`),
        ),
        advice: isDeleting
          ? "Controllers do not finish a deletion without the Cluster. Delete the servers and networks in the cloud yourself, and only then remove the finalizers."
          : "No controller acts on them without the Cluster, and their servers may still run. If it should exist, apply it again. If it was moved, another management cluster owns those servers: do not delete these while their finalizers remain.",
      },
    ];
  },
});
