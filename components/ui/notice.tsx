import type { ReactNode } from "react";
import { Icon } from "./icon";

const LOOKS = {
  info: { icon: "info", box: "border-moving/25 bg-moving-wash", title: "text-moving" },
  warning: { icon: "triangle", box: "border-warning/40 bg-warning-wash", title: "text-warning" },
  critical: { icon: "diamond", box: "border-critical/40 bg-critical-wash", title: "text-critical" },
} as const;

interface Props {
  tone: keyof typeof LOOKS;
  title: string;
  /** Spans the window, instead of standing in the page as a box. */
  banner?: boolean;
  /** With a role, a screen reader announces the notice when it appears. */
  role?: "alert" | "status";
  children: ReactNode;
}

export function Notice({ tone, title, banner, role, children }: Props) {
  const look = LOOKS[tone];
  return (
    <div role={role} className={`py-2 ${banner ? "border-b" : "rounded-lg border px-3.5"} ${look.box}`}>
      <p className={`flex gap-2 wrap-anywhere ${banner ? "page-width" : ""}`}>
        <span className={`mt-1 ${look.title}`}>
          <Icon name={look.icon} />
        </span>
        <span>
          <strong className={`font-semibold ${look.title}`}>{title}</strong> {children}
        </span>
      </p>
    </div>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return <p className="panel px-4 py-6 text-center wrap-anywhere text-muted">{children}</p>;
}

/** Stands in for a view that has not arrived. */
export function Pending({ what, error }: { what: string; error: Error | null }) {
  return (
    <div role="status">
      {error ? (
        <Notice tone="critical" title={`Could not load ${what}.`}>
          {error.message} This page keeps trying.
        </Notice>
      ) : (
        <Empty>Loading {what}…</Empty>
      )}
    </div>
  );
}
