import type { ReactNode } from "react";
import { Section } from "@/components/ui/section";

export function ReportPanel({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Section title={title}>
      <div className="panel flex grow flex-col gap-3 p-4">{children}</div>
    </Section>
  );
}
