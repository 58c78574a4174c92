import { Notice } from "@/components/ui/notice";
import type { Lockout } from "./use-lockout";

const WORDS: Record<Lockout, { title: string; action: string }> = {
  "signed-out": { title: "You are signed out.", action: "Sign in again" },
  "no-access": { title: "You no longer have access.", action: "See why" },
};

export function LockoutNotice({ lockout }: { lockout: Lockout }) {
  const { title, action } = WORDS[lockout];
  return (
    <Notice banner tone="warning" title={title}>
      This page no longer updates.{" "}
      <button type="button" className="cursor-pointer font-semibold underline" onClick={() => location.reload()}>
        {action}
      </button>
    </Notice>
  );
}
