import { usePathname } from "next/navigation";
import { useEffect, useRef } from "react";
import { useLockout } from "./use-lockout";

/** A link replaces the page but keeps the header, which after a lockout names someone who is not signed in. */
export function useReloadOnLockout(): void {
  const pathname = usePathname();
  const isLockedOut = useLockout() !== undefined;
  const lastOwnPath = useRef(pathname);
  useEffect(() => {
    if (pathname === "/sign-in" || (isLockedOut && pathname !== lastOwnPath.current)) location.reload();
    else lastOwnPath.current = pathname;
  }, [pathname, isLockedOut]);
}
