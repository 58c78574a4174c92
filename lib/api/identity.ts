import { z } from "zod";

export const namespacePattern = z
  .string()
  .regex(/^[-a-z0-9*]+$/, "expected a namespace, in which * may stand for any text");

export const right = z.object({
  role: z.enum(["viewer", "operator"]),
  managementClusters: z.array(z.string()).describe("Patterns, in which * stands for any text"),
  namespaces: z.array(z.string()).describe("Patterns. Only * itself also covers providers and cluster-scoped objects"),
});

export const whoAmI = z.object({
  name: z.string(),
  signedInBy: z.enum(["local", "oidc", "proxy", "token", "jwt"]),
  groups: z.array(z.string()),
  groupsWithheld: z.boolean().describe("The provider left the groups out, because there are too many"),
  rights: z.array(right.extend({ through: z.array(z.string()).describe("The user or groups that its binding names") })),
  ownerRights: z.array(right).optional().describe("For a token, whose rights count only as far as these cover them"),
  expiresAt: z.iso.datetime().optional().describe("When the session or token ends at the latest"),
  signOutUrl: z.string().optional().describe("The proxy's"),
});

export type Right = z.infer<typeof right>;
export type WhoAmI = z.infer<typeof whoAmI>;

export type SignInFailure = "expired" | "denied" | "invalid" | "unreachable" | "issuer" | "no-name" | "too-many";
