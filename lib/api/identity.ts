import { z } from "zod";

const NAMESPACE_PATTERN = /^[-a-z0-9*]+$/;

export const namespacePattern = z
  .string()
  .regex(NAMESPACE_PATTERN, "expected a namespace, in which * may stand for any text");

export const right = z.object({
  role: z.enum(["viewer", "operator"]),
  managementClusters: z.array(z.string()).describe("Patterns, in which * stands for any text"),
  namespaces: z.array(z.string()).describe("Patterns. Only * itself also covers providers and cluster-scoped objects"),
});

const limitation = z.string().optional().describe("Why a token can do less than it was made for");

export const whoAmI = z.object({
  name: z.string(),
  signedInBy: z.enum(["local", "oidc", "proxy", "token", "jwt"]),
  groups: z.array(z.string()),
  groupsWithheld: z.boolean().describe("The provider left the groups out, because there are too many"),
  rights: z.array(right.extend({ through: z.array(z.string()).describe("The user or groups that its binding names") })),
  ownerRights: z.array(right).optional().describe("For a token, whose rights count only as far as these cover them"),
  limitation,
  expiresAt: z.iso.datetime().optional().describe("When the session or token ends at the latest"),
  signOutUrl: z.string().optional().describe("The proxy's"),
  needsSignInToWrite: z
    .boolean()
    .optional()
    .describe("The proxy has not asked the identity provider for too long, so an operator is only a viewer"),
});

export type Right = z.infer<typeof right>;
export type WhoAmI = z.infer<typeof whoAmI>;

export type SignInFailure = "expired" | "denied" | "invalid" | "unreachable" | "issuer" | "no-name" | "too-many";

export const token = right.extend({
  id: z.string(),
  name: z.string(),
  owner: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  lastUsedAt: z.iso.datetime().optional().describe("To the minute"),
  state: z
    .enum(["active", "read-only", "suspended", "expired"])
    .describe("read-only and suspended last until its owner is seen signed in again, with the rights that it needs"),
  limitation,
});

const upTo20 = (name: z.ZodString, noun: string) =>
  z.array(name).min(1, `Name at least one ${noun}`).max(20, `Name at most 20 ${noun}s`);

export const tokenRequest = z.strictObject({
  name: z.string().regex(/^[\w.-]{1,63}$/, "A token's name has up to 63 letters, digits, dots, dashes or underscores"),
  role: right.shape.role,
  managementClusters: upTo20(
    z.string().min(1).max(300, "A management cluster's name has at most 300 characters"),
    "management cluster",
  ),
  namespaces: upTo20(
    z
      .string()
      .max(63, "A namespace's name has at most 63 characters")
      .regex(NAMESPACE_PATTERN, "A namespace's name has only lower-case letters, digits and dashes, or * for any text"),
    "namespace",
  ),
  expiresAt: z.iso.datetime({ offset: true }),
});

export const newToken = token.extend({ secret: z.string().describe("Shown only now. Send it as a bearer token") });

export const tokensResult = z.object({
  tokens: z.array(token).describe("The caller's own. An operator of everything gets everyone's"),
  total: z.number(),
  limits: z.object({
    maxLifetimeSeconds: z.number(),
    operatorGraceSeconds: z.number().describe("How long after its owner was last seen signed in a token may write"),
    viewerGraceSeconds: z.number().describe("And how long it may read"),
  }),
});

export const revokeRequest = z.strictObject({ id: z.string().max(100) });

export type Token = z.infer<typeof token>;
export type TokenRequest = z.infer<typeof tokenRequest>;
export type NewToken = z.infer<typeof newToken>;
export type TokensResult = z.infer<typeof tokensResult>;
export type RevokeRequest = z.infer<typeof revokeRequest>;
