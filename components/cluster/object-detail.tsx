import { useEffect, useRef } from "react";
import { useManagementCluster } from "@/components/fleet/fleet-context";
import { isFullyRead } from "@/components/fleet/sync-status";
import { useView } from "@/components/live/use-view";
import { RemedyButtons } from "@/components/remedy/remedy-buttons";
import { Notice } from "@/components/ui/notice";
import { Empty, Pending } from "@/components/ui/placeholder";
import { objectRequest } from "./cluster-url";
import { Conditions } from "./conditions";

export function ObjectDetail({ managementCluster, objectKey }: { managementCluster: string; objectKey: string }) {
  const { data: view, error } = useView(objectRequest(managementCluster, objectKey));
  const source = useManagementCluster(managementCluster);
  const section = useRef<HTMLElement>(null);
  const isShown = Boolean(view);
  // The selection may come from a search, or a link far above. The router's scroll to the top would undo a layout effect.
  useEffect(() => {
    if (isShown) section.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [isShown]);
  if (view === undefined)
    return (
      <div className="p-3.5">
        <Pending what="the object" error={error} />
      </div>
    );
  if (view === null)
    return (
      <div className="p-3.5">
        <Empty>
          {source && isFullyRead(source)
            ? "This object is gone."
            : "Refloat cannot read this object just now, and cannot tell whether it exists."}
        </Empty>
      </div>
    );

  return (
    <section ref={section} aria-label={view.object} className="flex flex-col gap-3 border-t border-line bg-page p-3.5">
      {view.stale && (
        <Notice tone="warning" title="This is the last that was seen.">
          It cannot be read just now.
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
        <div className="flex flex-col gap-1.5">
          <h3 className="text-xs font-semibold text-muted">Conditions</h3>
          <Conditions object={view} managementCluster={managementCluster} />
          {view.isReconciled && !view.stale && (
            <RemedyButtons offers={[{ managementCluster, remedy: "reconcile-now", object: view.object }]} />
          )}
        </div>
        <div className="flex flex-col gap-1.5">
          <h3 className="text-xs font-semibold text-muted">Trimmed YAML</h3>
          <pre
            role="group"
            aria-label="Trimmed YAML"
            tabIndex={0}
            className="panel max-h-128 overflow-auto p-3 text-[0.75rem] leading-4.5"
          >
            {view.yaml}
          </pre>
          <p className="text-xs text-muted">
            Only metadata, status, references and the spec fields that Refloat reads. The rest may hold credentials and
            is never kept. Do not apply this.
          </p>
        </div>
      </div>
    </section>
  );
}
