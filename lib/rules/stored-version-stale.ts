import { listNames } from "@/lib/api/words";
import { isCapiCrd } from "@/lib/capi/cache/watched";
import { flagAt, listAt, textAt, textsAt, timeAt } from "@/lib/kube/fields";
import { refTo } from "@/lib/kube/identity";
import { CRD } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { minutes } from "@/lib/kube/time";
import { cite, defineRule, type Detection } from "./rule";

function detectOnCrd(crd: KubeObject): Detection[] {
  const storage = textAt(
    listAt(crd, "spec.versions").find((version) => flagAt(version, "storage")),
    "name",
  );
  const old = textsAt(crd, "status.storedVersions").filter((version) => version !== storage);
  if (old.length === 0 || textAt(crd, "spec.conversion.strategy") !== "Webhook") return [];
  return [
    {
      object: refTo(crd),
      since: timeAt(crd, "metadata.creationTimestamp"),
      undated: true,
      summary: `Some ${textAt(crd, "spec.names.kind")} objects may still be stored as ${listNames(old)}`,
      evidence: [
        cite(refTo(crd), `status.storedVersions has ${listNames(old)}, and the storage version is ${storage}`),
      ],
      advice:
        "They become unreadable whenever the provider stops, as it does in an upgrade, and a release that drops the version cannot be applied. Rewrite every object of the kind, and only then trim status.storedVersions.",
    },
  ];
}

export const storedVersionStale = defineRule({
  id: "stored-version-stale",
  scope: "management",
  severity: "info",
  category: "provider",
  // A provider that migrates by itself does so soon after its upgrade.
  patience: minutes(5),
  detect: (reader) => reader.ofKind(CRD).filter(isCapiCrd).flatMap(detectOnCrd),
});
