import type { ComponentProps } from "react";
import { useConnectionStatus } from "@/components/live/live-provider";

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

/** Why the button beside it did not work. */
export const InlineError = ({ error }: { error: Error | null }) =>
  error && (
    <span role="alert" className="wrap-anywhere text-critical">
      {error.message}
    </span>
  );
