import { useFleet, useShortName } from "./fleet-context";

/** The empty value stands for all of them. */
export function ManagementClusterSelect({ value, onChange }: { value: string; onChange: (name: string) => void }) {
  // A link may name one that is gone. It stays in the list, so that the filter in force is visible.
  const names = new Set([...useFleet().managementClusters.map(({ name }) => name), value]);
  const short = useShortName();
  return (
    <select
      name="managementCluster"
      aria-label="Management cluster"
      value={value}
      onChange={(event) => onChange(event.target.value)}
      className="control w-full sm:w-56"
    >
      <option value="">All management clusters</option>
      {[...names].filter(Boolean).map((name) => (
        <option key={name} value={name}>
          {short(name)}
        </option>
      ))}
    </select>
  );
}
