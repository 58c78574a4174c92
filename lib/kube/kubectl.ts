import { join, quote } from "shlex";

/** What makes kubectl reach one management cluster. Two files may use the same context name for different ones. */
export interface KubectlTarget {
  kubeconfig?: readonly string[];
  context?: string;
}

/** A command line for a POSIX shell. */
export function kubectl(args: readonly string[], { kubeconfig = [], context }: KubectlTarget = {}): string {
  const [verb = "", resource = "", ...rest] = args;
  const flags = [
    ...(kubeconfig.length === 1 ? [`--kubeconfig=${kubeconfig[0]}`] : []),
    ...(context ? [`--context=${context}`] : []),
  ];
  const command = join(["kubectl", verb, resource, ...flags, ...rest]);
  // The flag takes one file. Only the variable merges several.
  return kubeconfig.length > 1 ? `KUBECONFIG=${quote(kubeconfig.join(":"))} ${command}` : command;
}
