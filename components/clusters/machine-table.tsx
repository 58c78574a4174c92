import { Pager } from "@/components/list/rows";
import { useView } from "@/components/live/use-view";
import { Empty, Pending } from "@/components/ui/notice";
import { Status } from "@/components/ui/status";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ClusterId } from "@/lib/api/clusters";
import { clusterUrl, MACHINES_PER_PAGE, machinesRequest } from "./clusters-url";

const COLUMNS = ["Machine", "State", "Role", "Version", "Node", "Address", "Provider ID"];
const ROLES = { "control-plane": "Control plane", etcd: "etcd", worker: "Worker" };

export function MachineTable({ id }: { id: ClusterId }) {
  const { state: url, linkTo } = useUrlState(clusterUrl);
  const { data: view, error } = useView(machinesRequest(id, url.offset), { keepPrevious: true });
  if (!view) return <Pending what="the Machines" error={error} />;
  if (view.total === 0) return <Empty>Refloat sees no Machine in this cluster.</Empty>;
  return (
    <>
      {/* The table scrolls sideways on a phone, so the keyboard must be able to reach it. */}
      <div role="region" aria-label="Machines" tabIndex={0} className="panel overflow-x-auto">
        <table className="w-full text-left whitespace-nowrap [&_td]:px-3 [&_td]:py-2 [&_th]:px-3">
          <thead className="text-xs text-muted">
            <tr>
              {COLUMNS.map((title) => (
                <th key={title} scope="col" className="py-1.5 font-medium">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {view.rows.map(({ key, name, tone, state, role, version, node, addresses, providerId }) => (
              <tr key={key} className="border-t border-line hover:bg-page">
                <th scope="row" className="font-semibold">
                  <a {...linkTo({ tab: "objects", object: key }, { history: "push" })} className="hover:underline">
                    {name}
                  </a>
                </th>
                <td>
                  <Status tone={tone}>{state}</Status>
                </td>
                <td>{ROLES[role]}</td>
                <td>{version}</td>
                <td className="font-mono text-xs">{node}</td>
                <td className="font-mono text-xs">
                  {addresses.map((address) => (
                    <p key={address}>{address}</p>
                  ))}
                </td>
                <td className="min-w-56 font-mono text-xs wrap-anywhere whitespace-normal">{providerId}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Pager label="Pages of Machines" page={view} size={MACHINES_PER_PAGE} linkTo={(offset) => linkTo({ offset })} />
    </>
  );
}
