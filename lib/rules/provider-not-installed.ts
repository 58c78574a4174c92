import { operatorProvidersIn, type OperatorProvider } from "@/lib/capi/management/operator";
import { outagesIn } from "@/lib/capi/management/outages";
import { hasReason, timesOf } from "@/lib/kube/conditions";
import { earliest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, type Detection } from "./rule";

const waitsForCore = ({ failures }: OperatorProvider): boolean =>
  failures.some(hasReason("WaitingForCoreProviderReady"));

function adviceFor(wanted: OperatorProvider, core: OperatorProvider | undefined): string {
  if (wanted.failures.length === 0) return "Check that cluster-api-operator runs, then read its log.";
  if (!waitsForCore(wanted))
    return "Repair the cause in the message, such as the version, the fetch configuration or a missing variable. The operator keeps retrying.";
  return core
    ? "The core provider is ready, so the operator has missed that. Restart the operator, and read its log if that does not help."
    : "No CoreProvider is visible, and the operator installs nothing without one. Create it.";
}

function toDetection(wanted: OperatorProvider, core: OperatorProvider | undefined): Detection {
  const { provider, failures, installedVersion, wantedVersion } = wanted;
  const task = installedVersion === wantedVersion ? "reconfigure" : "upgrade";
  return {
    object: wanted,
    since: earliest(timesOf(failures)) ?? wanted.createdAt,
    undated: failures.length === 0 && installedVersion !== undefined,
    // The version that was installed goes on running.
    ...(installedVersion && { severity: "warning", nonBlocking: true }),
    summary: `The operator does not ${installedVersion ? task : "install"} the provider ${provider}`,
    evidence: [
      ...citeConditions(wanted, failures),
      cite(wanted, `Asks for ${wantedVersion ?? "the latest version"}, and ${installedVersion ?? "none"} is installed`),
      ...(core && waitsForCore(wanted) ? citeConditions(core, core.conditionsOf("Ready")) : []),
    ],
    advice: adviceFor(wanted, core),
  };
}

export const providerNotInstalled = defineRule({
  id: "provider-not-installed",
  scope: "management",
  severity: "critical",
  category: "provider",
  patience: minutes(10),
  detect(reader) {
    const providers = operatorProvidersIn(reader);
    const unapplied = providers.filter(({ isApplied }) => !isApplied);
    if (unapplied.length === 0) return [];
    const core = providers.find(({ kind }) => kind === "CoreProvider");
    const down = outagesIn(reader).map(({ operator }) => operator?.key);
    // A provider that is down has its own finding, and so has a core provider that the others rightly wait for.
    return unapplied
      .filter((wanted) => !down.includes(wanted.key) && !(waitsForCore(wanted) && core && !core.isReady))
      .map((wanted) => toDetection(wanted, core));
  },
});
