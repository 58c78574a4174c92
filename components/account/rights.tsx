import type { WhoAmI } from "@/lib/api/identity";

const COLUMNS = ["Role", "Management clusters", "Namespaces", "Through"];

const spell = (patterns: string[]): string => (patterns.includes("*") ? "All" : patterns.join(", "));

export function Rights({ rights }: Pick<WhoAmI, "rights">) {
  return (
    <div className="rounded-lg border border-line bg-surface">
      <table className="w-full text-left max-sm:text-xs">
        <thead className="text-xs text-muted max-sm:text-[0.6875rem]">
          <tr>
            {COLUMNS.map((column) => (
              <th key={column} scope="col" className="px-1.5 py-2 font-medium sm:px-4">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rights.map(({ role, managementClusters, namespaces, through }, row) => (
            <tr key={row} className="border-t border-line align-top wrap-anywhere *:px-1.5 *:py-2 sm:*:px-4">
              <td className="font-medium whitespace-nowrap capitalize">{role}</td>
              <td>{spell(managementClusters)}</td>
              <td>{spell(namespaces)}</td>
              <td>{through.join(", ")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
