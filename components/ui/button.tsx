import type { ComponentProps } from "react";
import { useConnectionStatus } from "@/components/live/live-provider";
import { problemOf } from "@/lib/api/problem";
import { Notice } from "./notice";

const LOOKS = {
  plain: "enabled:hover:bg-raised",
  primary: "border-ink! bg-ink! text-surface!",
  destructive: "border-critical! bg-critical! text-surface!",
};

export function Button({ look = "plain", ...props }: ComponentProps<"button"> & { look?: keyof typeof LOOKS }) {
  return (
    <button
      type="button"
      {...props}
      className={`control font-medium whitespace-nowrap text-ink disabled:cursor-not-allowed disabled:opacity-50 ${LOOKS[look]}`}
    />
  );
}

/** A button that is disabled while the page has no connection to Refloat, and so may show an outdated state. */
export function LiveButton({ disabled, ...props }: ComponentProps<typeof Button>) {
  const status = useConnectionStatus();
  return <Button {...props} disabled={disabled || status === "lost" || status === "starting"} />;
}

/** A write without an answer may have been stored, so it is never called a failure. */
const IN_DOUBT = { title: "It is not known whether this was stored.", advice: "Sending it again is safe." };

/** Why the button beside it did not work. */
export const InlineError = ({ error }: { error: Error | null }) =>
  error && (
    <span role="alert" className="wrap-anywhere text-critical">
      {problemOf(error) ? error.message : `${IN_DOUBT.title} ${error.message} ${IN_DOUBT.advice}`}
    </span>
  );

/** Why a form did not work. `title` is shown only if Refloat has refused it. */
export function FormError({ error, title }: { error: Error | null; title: string }) {
  if (!error) return null;
  const isRefused = problemOf(error) !== undefined;
  return (
    <Notice role="alert" tone={isRefused ? "critical" : "warning"} title={isRefused ? title : IN_DOUBT.title}>
      {error.message} {!isRefused && IN_DOUBT.advice}
    </Notice>
  );
}
