import { refusal } from "@/lib/api/problem";

/** Keeps other sites from writing through the operator's browser, which names their origin. A script names none. */
export function assertOwnWrite({ headers }: Request): void {
  const origin = headers.get("origin");
  const isForeign = origin !== null && URL.parse(origin)?.host !== headers.get("host")?.toLowerCase();
  if (isForeign || headers.get("sec-fetch-site") === "cross-site")
    throw refusal(403, "Foreign origin", "Writes are accepted only from Refloat's own pages.");
}
