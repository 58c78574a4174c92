import type { ComponentProps } from "react";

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
