import { randomUUID } from "node:crypto";
import type { AdminClient } from "./admin-client";
import { ensureNamespace } from "./load";
import { retry } from "./retry";

export interface PolicyRule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
}

export const mayRead = (apiGroups: string[], resources = ["*"]): PolicyRule => ({
  apiGroups,
  resources,
  verbs: ["get", "list", "watch"],
});

const apiGroup = "rbac.authorization.k8s.io";

export async function grantRules(client: AdminClient, user: string, rules: PolicyRule[], namespace?: string) {
  // The authorizer reads from a cache. A right that only this grant gives shows when the cache has caught up.
  const name = `test-${randomUUID()}`;
  const waitUntilAllowed = (expected: boolean) =>
    retry(async () => {
      const { status } = await client.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", {
        spec: { user, resourceAttributes: { namespace, group: "marker.test", resource: name, verb: name } },
      });
      if (status?.allowed !== expected) throw new Error(`The rights of ${user} have not changed`);
    });

  const kind = namespace ? "Role" : "ClusterRole";
  const role = { apiVersion: `${apiGroup}/v1`, kind, metadata: { name, namespace } };
  const binding = { ...role, kind: `${kind}Binding` };
  if (namespace) await ensureNamespace(client, namespace);
  await client.create({ ...role, rules: [...rules, { apiGroups: ["marker.test"], resources: [name], verbs: [name] }] });
  await client.create({
    ...binding,
    roleRef: { apiGroup, kind, name },
    subjects: [{ apiGroup, kind: "User", name: user }],
  });
  await waitUntilAllowed(true);

  return async function revoke(): Promise<void> {
    await client.delete(binding);
    await waitUntilAllowed(false);
  };
}
