import { lazy, Suspense, useState, type ReactNode } from "react";
import { Icon } from "@/components/ui/icon";
import { onlyClusterId } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { CrashLogQuery } from "@/lib/api/controller-log";

const ControllerLogDialog = lazy(async () => ({
  default: (await import("./log-dialogs")).ControllerLogDialog,
}));
const CrashLogDialog = lazy(async () => ({ default: (await import("./log-dialogs")).CrashLogDialog }));

function LogButton({ label, dialog }: { label: string; dialog: (onClose: () => void) => ReactNode }) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        onClick={() => setIsOpen(true)}
        className="flex w-fit items-center gap-1 py-0.5 text-xs text-muted hover:text-ink"
      >
        {label} <Icon name="right" />
      </button>
      {isOpen && <Suspense>{dialog(() => setIsOpen(false))}</Suspense>}
    </>
  );
}

export function ControllerLogButton({ finding, cluster }: { finding: string; cluster: ClusterId }) {
  const query = { ...onlyClusterId(cluster), finding };
  return (
    <LogButton
      label="Controller log for this cluster"
      dialog={(onClose) => <ControllerLogDialog query={query} onClose={onClose} />}
    />
  );
}

export function CrashLogButton(query: CrashLogQuery) {
  return (
    <LogButton
      label="Log of the run that crashed"
      dialog={(onClose) => <CrashLogDialog query={query} onClose={onClose} />}
    />
  );
}
