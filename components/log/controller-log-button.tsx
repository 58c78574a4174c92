import { lazy, Suspense, useState } from "react";
import { Icon } from "@/components/ui/icon";
import type { ClusterId } from "@/lib/api/clusters";

const ControllerLogDialog = lazy(async () => ({
  default: (await import("./controller-log-dialog")).ControllerLogDialog,
}));

export function ControllerLogButton({ finding, cluster }: { finding: string; cluster: ClusterId }) {
  const [isOpen, setIsOpen] = useState(false);
  const { managementCluster, namespace, name } = cluster;
  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        onClick={() => setIsOpen(true)}
        className="flex w-fit items-center gap-1 py-0.5 text-xs text-muted hover:text-ink"
      >
        Controller log for this cluster <Icon name="right" />
      </button>
      {isOpen && (
        <Suspense>
          <ControllerLogDialog
            query={{ managementCluster, namespace, name, finding }}
            onClose={() => setIsOpen(false)}
          />
        </Suspense>
      )}
    </>
  );
}
