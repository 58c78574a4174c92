import type { NewToken, TokenRequest } from "@/lib/api/identity";
import { hours, timestamp } from "@/lib/kube/time";
import type { Visitor } from "./visitor";

let made = 0;

/** By default a viewer's of everything. */
export const tokenRequest = (fields: Partial<TokenRequest> = {}): TokenRequest => ({
  ...{ name: `token-${++made}`, role: "viewer", managementClusters: ["*"], namespaces: ["*"] },
  ...{ expiresAt: timestamp(Date.now() + hours(1)), ...fields },
});

export const makeToken = (owner: Visitor, fields?: Partial<TokenRequest>) =>
  owner.json("/api/v1/tokens", tokenRequest(fields)) as Promise<NewToken>;
