import { useSyncExternalStore } from "react";

/** Tailwind's `max-md`. */
const phone = () => matchMedia("(width < 48rem)");

function subscribe(listener: () => void) {
  const query = phone();
  query.addEventListener("change", listener);
  return () => query.removeEventListener("change", listener);
}

export const useIsPhone = (): boolean =>
  useSyncExternalStore(
    subscribe,
    () => phone().matches,
    () => false,
  );
