import { refusal } from "@/lib/api/problem";

/** Keeps other sites from writing through the operator's browser, which names their origin. A script names none. */
export function assertOwnWrite({ headers }: Request, publicUrl: string | undefined): void {
  const origin = headers.get("origin");
  const isOwn = publicUrl
    ? origin === new URL(publicUrl).origin
    : URL.parse(origin ?? "")?.host === headers.get("host")?.toLowerCase();
  if ((origin !== null && !isOwn) || headers.get("sec-fetch-site") === "cross-site")
    throw refusal(403, "Foreign origin", "Writes are accepted only from Refloat's own pages.");
}
