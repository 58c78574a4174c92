import { Notice } from "@/components/ui/notice";
import { LOCKOUTS, type Lockout } from "./lockouts";

export function LockoutNotice({ lockout }: { lockout: Lockout }) {
  const { title, action } = LOCKOUTS[lockout];
  return (
    <Notice banner tone="warning" title={title}>
      This page no longer updates.{" "}
      {action ? (
        <button type="button" className="cursor-pointer font-semibold underline" onClick={() => location.reload()}>
          {action}
        </button>
      ) : (
        "It goes on by itself once the provider answers."
      )}
    </Notice>
  );
}
