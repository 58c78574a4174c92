import { queryOptions } from "@tanstack/react-query";
import { withBasePath } from "@/components/ui/base-path";
import type { Problem } from "@/lib/api/problem";
import type { ViewOf, ViewRequest } from "@/server/queries";
import { pageUserHeader } from "./page-user";
import { viewKey, viewParameters } from "./view-key";

const TIMEOUT_MS = 10_000;

export async function fetchView<Request extends ViewRequest>(request: Request): Promise<ViewOf<Request>> {
  const url = withBasePath(`/api/internal/view?${viewParameters([request])}`);
  const init = { headers: pageUserHeader(), signal: AbortSignal.timeout(TIMEOUT_MS) };
  const response = await fetch(url, init).catch((cause: unknown) => {
    throw new Error("Refloat does not answer.", { cause });
  });
  if (response.ok) return (await response.json()) as ViewOf<Request>;
  const isProblem = response.headers.get("content-type") === "application/problem+json";
  throw new Error(isProblem ? ((await response.json()) as Problem).detail : `The answer was HTTP ${response.status}.`);
}

export const viewQuery = <Request extends ViewRequest>(request: Request) =>
  queryOptions({
    queryKey: viewKey(request),
    queryFn: () => fetchView(request),
    // The stream keeps a view current, and also delivers one whose first fetch failed.
    staleTime: Infinity,
    retry: false,
    // Loopback works while the browser believes that it is offline.
    networkMode: "always",
  });
