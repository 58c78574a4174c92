import { providerOf } from "@/lib/capi/providers";
import { days, timestamp } from "@/lib/kube/time";
import { NEEDS_WORKLOAD_CLUSTER } from "./categories";
import { cite, defineRule, offer, type Detection } from "./rule";

const WARN_BEFORE = days(30);
const CRITICAL_BEFORE = days(7);
/** How long a configured renewal is given to do its work. */
const RENEWAL_TAKES = days(1);

export const certificatesExpiring = defineRule({
  id: "certificates-expiring",
  scope: "cluster",
  severity: "critical",
  explains: ["workload-unreachable", ...NEEDS_WORKLOAD_CLUSTER],
  freezes: true,
  patience: 0,
  detect(cluster): Detection[] {
    const controlPlane = cluster.controlPlane?.target;
    const machines = controlPlane?.machines.filter(({ isDeleting }) => !isDeleting) ?? [];
    const expiry = controlPlane?.certificatesExpireAt;
    if (!controlPlane || expiry === undefined || cluster.isDeleting) return [];

    const { renewsBefore = Infinity, name } = controlPlane;
    const { renewCommand, renewalField } = providerOf(controlPlane).certificates ?? {};
    const automate = renewalField ? `, and set ${renewalField} so that it happens by itself` : "";
    const how = renewCommand ? `with "${renewCommand}"` : "as your distribution describes";
    const since = expiry - Math.min(WARN_BEFORE, renewsBefore - RENEWAL_TAKES);
    const urgentAt = Math.max(since, expiry - CRITICAL_BEFORE);
    const evidence = machines
      .filter(({ certificatesExpireAt = Infinity }) => certificatesExpireAt < expiry + WARN_BEFORE)
      .map((machine) =>
        cite(machine, `Its certificates are valid until ${timestamp(machine.certificatesExpireAt ?? expiry)}`),
      );
    const ahead = {
      object: controlPlane,
      since,
      evidence,
      nonBlocking: true,
      summary: `The certificates of ${name} expire on ${timestamp(expiry).slice(0, 10)}`,
      advice: "A rollout of the control plane renews them. Once they have expired, it can no longer run.",
      remedies: [offer("roll-out", controlPlane, `Roll it out before then${automate}.`)],
    };
    return [
      { instance: "ahead", severity: "warning", notBefore: since, until: urgentAt, ...ahead },
      { instance: "soon", notBefore: urgentAt, until: expiry, ...ahead },
      {
        object: controlPlane,
        evidence,
        since: expiry,
        notBefore: expiry,
        summary: `The certificates of ${name} have expired`,
        advice: `A rollout can no longer run. Renew them on each Machine ${how}, restart its control plane pods, then roll out.`,
      },
    ];
  },
});
