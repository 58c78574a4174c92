"use client";

import { useEffect, useRef } from "react";
import { Elapsed } from "@/components/fleet/elapsed";
import { useManagementCluster } from "@/components/fleet/fleet-context";
import { PageTitle } from "@/components/fleet/page-title";
import { isFullyRead } from "@/components/fleet/sync-status";
import { useView } from "@/components/live/use-view";
import { RemedyButtons } from "@/components/remedies/remedy-buttons";
import { PageHeading, Part } from "@/components/ui/headings";
import { Empty, Notice, Pending } from "@/components/ui/notice";
import { Status } from "@/components/ui/status";
import type { Tone } from "@/lib/api/views";
import type { View } from "@/server/features/queries";
import { objectRequest } from "./clusters-url";

/** The page of an object that no cluster's tree lists, such as a ClusterClass, a template or a provider's Pod. */
export function ObjectPage({ managementCluster, objectKey }: { managementCluster: string; objectKey: string }) {
  const [group, kind, namespace, name = "No object"] = objectKey.split("/");
  return (
    <>
      <PageTitle name={name} />
      <PageHeading above={[managementCluster, namespace].filter(Boolean).join(" / ")} title={name}>
        {[kind, group].filter(Boolean).join(" · ")}
      </PageHeading>
      <div className="panel overflow-hidden [&>section]:border-t-0">
        <h2 className="sr-only">The object</h2>
        <ObjectDetail managementCluster={managementCluster} objectKey={objectKey} />
      </div>
    </>
  );
}

interface DetailProps {
  managementCluster: string;
  objectKey: string;
  /** Set if the object's cluster is unknown. Even a status that can be read then shows nothing as fine. */
  isOutdated?: boolean;
}

export function ObjectDetail({ managementCluster, objectKey, isOutdated = false }: DetailProps) {
  const { data: view, error } = useView(objectRequest(managementCluster, objectKey));
  const source = useManagementCluster(managementCluster);
  const section = useRef<HTMLElement>(null);
  const isShown = Boolean(view);
  // The selection may come from a search, or a link far above. The router's scroll to the top would undo a layout effect.
  useEffect(() => {
    if (isShown) section.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [isShown]);
  if (!view) {
    const absence =
      source && isFullyRead(source)
        ? "This object is gone."
        : "Refloat cannot read this object just now, and cannot tell whether it exists.";
    return (
      <div className="p-3.5">
        {view === null ? <Empty>{absence}</Empty> : <Pending what="the object" error={error} />}
      </div>
    );
  }

  return (
    <section ref={section} aria-label={view.object} className="flex flex-col gap-3 border-t border-line bg-page p-3.5">
      {view.stale && (
        <Notice tone="warning" title="This is the last that was seen.">
          It cannot be read just now.
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
        <Part title="Conditions">
          <Conditions object={{ ...view, stale: view.stale || isOutdated }} managementCluster={managementCluster} />
          {view.isReconciled && !view.stale && (
            <RemedyButtons offers={[{ managementCluster, remedy: "reconcile-now", object: view.object }]} />
          )}
        </Part>
        <Part title="Trimmed YAML">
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
        </Part>
      </div>
    </section>
  );
}

function toneOf({ normal, status }: View<"object">["conditions"][number], stale: boolean): Tone {
  if (status === "Unknown") return "unknown";
  if (!normal) return "warning";
  return stale ? "unknown" : "fine";
}

function Conditions({ object, managementCluster }: { object: View<"object">; managementCluster: string }) {
  const { conditions, stale } = object;
  if (conditions.length === 0) return <Empty>It reports no conditions.</Empty>;
  const notableFirst = conditions.toSorted((a, b) => Number(a.normal) - Number(b.normal));
  const hasBothFamilies = new Set(conditions.map(({ family }) => family)).size > 1;
  return (
    <ul aria-label="Conditions" className="panel divide-y divide-line">
      {notableFirst.map((condition, index) => (
        <li
          key={index}
          className="grid grid-cols-[minmax(0,1fr)_6rem_4.5rem] items-center gap-x-3 px-3 py-1.5 wrap-anywhere"
        >
          <span>
            {condition.type} {hasBothFamilies && <span className="text-xs text-muted">{condition.family}</span>}
          </span>
          <Status tone={toneOf(condition, stale)}>{condition.status}</Status>
          <span className="text-right text-xs text-muted">
            <Elapsed since={condition.since} managementCluster={managementCluster} />
          </span>
          {(condition.message || (!condition.normal && condition.reason)) && (
            <p className="col-span-3 text-xs whitespace-pre-line text-muted">
              {[condition.reason, condition.message].filter(Boolean).join(": ")}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
