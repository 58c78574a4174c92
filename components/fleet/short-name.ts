/** The names that cloud tools give a context, whose one telling part is the cluster's own name. */
const GENERATED = [
  /^arn:aws[\w-]*:eks:(?<region>[^:]+):(?<account>\d+):cluster\/(?<name>.+)$/,
  /^(?<account>[^@]+)@(?<name>[^.]+)\.(?<region>[^.]+)\.eksctl\.io$/,
  /^gke_(?<account>[^_]+)_(?<region>[^_]+)_(?<name>.+)$/,
];

function shortNames(context: string): string[] {
  const { name, region, account } = GENERATED.map((form) => form.exec(context)?.groups).find(Boolean) ?? {};
  return name ? [name, `${name} (${region})`, `${name} (${account})`] : [];
}

/** The shortest name for a management cluster that none of the others could be taken for. */
export function shortName(managementCluster: string, all: readonly string[]): string {
  const taken = all.flatMap((other) => (other === managementCluster ? [] : [other, ...shortNames(other)]));
  return shortNames(managementCluster).find((name) => !taken.includes(name)) ?? managementCluster;
}
