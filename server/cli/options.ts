import { InvalidArgumentError, Option, type Command } from "commander";
import { selectorError } from "@/lib/api/selector-syntax";
import { TARGET_VERSION } from "@/lib/api/vocabulary";
import { parseDuration } from "@/lib/kube/time";

export function parseVersion(text: string): string {
  if (!TARGET_VERSION.test(text)) throw new InvalidArgumentError("Expected a Kubernetes version, such as v1.34.2.");
  return text;
}

function parseCluster(text: string): string {
  if (!/^[^/]+\/[^/]+$/.test(text)) throw new InvalidArgumentError("Expected namespace/name.");
  return text;
}

function parseSelector(text: string): string {
  const error = selectorError(text);
  if (error) throw new InvalidArgumentError(`${error}.`);
  return text;
}

export function parseTimeout(text: string): number {
  const duration = parseDuration(text);
  if (!duration) throw new InvalidArgumentError("Expected a duration above zero, such as 90m.");
  return duration;
}

export interface SourceOptions {
  config?: string;
  kubeconfig?: string;
  context?: string[];
  allContexts?: boolean;
  snapshot?: string[];
  now?: number;
  demo?: boolean;
  workloads?: boolean;
  demoWithoutKubeconfig?: boolean;
}

export interface ClientOptions extends SourceOptions {
  server?: string;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function parseTime(text: string): number {
  const time = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/i.test(text) ? Date.parse(text) : NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError("Expected a time with its zone, such as 2026-06-01T12:00:00Z.");
  return time;
}

export const withSourceOptions = (command: Command): Command =>
  command
    .optionsGroup("Sources:")
    .option("--kubeconfig <file>", "the kubeconfig to use (default: $KUBECONFIG, else ~/.kube/config)")
    .option("--context <name>", "a management cluster's context; repeatable (default: the current one)", collect)
    .option("--all-contexts", "every context in the kubeconfig")
    .option(
      "--snapshot <[name=]path>",
      "a snapshot, or a dump of one management cluster: a file, a folder or -; repeatable",
      collect,
    )
    .option(
      "--now <time>",
      "the clock for dumps (default: their capture time, else their modification time)",
      parseTime,
    )
    .option("--demo", "a made-up fleet of about 40 clusters")
    .option("--workloads", "also look into workload clusters, through their kubeconfig Secrets; never writes")
    .optionsGroup("Options:")
    .option("--config <file>", "settings (default: ./refloat.yaml, if it exists)");

const OWN_SOURCES = ["kubeconfig", "context", "allContexts", "snapshot", "now", "demo", "workloads", "config"];

/** Adds the options of a command that can also ask a running Refloat. */
export const withClientOptions = (command: Command): Command =>
  withSourceOptions(command).addOption(
    new Option("--server <url>", "ask the Refloat at this URL, with $REFLOAT_TOKEN or $REFLOAT_TOKEN_FILE")
      .conflicts(OWN_SOURCES)
      .helpGroup("Sources:"),
  );

export interface ClusterFilterOptions {
  selector?: string;
  namespace?: string;
  cluster?: string;
  on?: string;
}

export const withClusterFilter = (command: Command): Command =>
  command
    .option("--selector <selector>", "only the Clusters with these labels, such as env=prod", parseSelector)
    .option("--namespace <name>", "only the clusters in this namespace")
    .option("--cluster <namespace/name>", "only this cluster", parseCluster)
    .option("--on <name>", "only the clusters of this management cluster");

export const clusterFilterOf = ({ on, namespace, cluster, selector }: ClusterFilterOptions) => ({
  managementCluster: on,
  namespace,
  cluster,
  labelSelector: selector,
});
