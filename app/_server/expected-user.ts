import { EXPECTED_USER_HEADER, refusal } from "@/lib/api/problem";
import type { Arrival } from "./visit";

/** Tabs share one cookie. After someone else signs in, an older tab would read and write as them, under the old name. */
export function assertExpectedUser({ visit, url, caller }: Arrival): void {
  // An EventSource cannot send a header.
  const inQuery = URL.parse(url, "http://localhost")?.searchParams.get("expectedUser");
  const expected = inQuery ? encodeURIComponent(inQuery) : visit.headers.get(EXPECTED_USER_HEADER);
  if (caller && expected && expected !== encodeURIComponent(caller.name))
    throw refusal(409, "Another user", `${caller.name} is signed in now. Reload the page.`);
}
