import type { ViewRequest } from "@/server/features/queries";

export const FLEET_VIEW = { view: "fleet" } as const satisfies ViewRequest;

export const ALL_VIEWS = ["view"] as const;

export const viewKey = (request: ViewRequest) => [...ALL_VIEWS, request] as const;

export const viewParameters = (requests: readonly ViewRequest[]): string =>
  new URLSearchParams(requests.map((request) => ["view", JSON.stringify(request)])).toString();
