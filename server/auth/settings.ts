import ipaddr from "ipaddr.js";
import { z } from "zod";
import { namespacePattern, right } from "@/lib/api/identity";
import { DURATION_PATTERN, parseDuration } from "@/lib/kube/time";

const DURATION = "expected a duration such as 90s, 15m, 2h or 7d";

/** Gives milliseconds. */
export const duration = z
  .string({ error: DURATION })
  .regex(DURATION_PATTERN, DURATION)
  .transform((text) => parseDuration(text) ?? 0);

const text = z.string().min(1);
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

export function isProtected(address: string): boolean {
  const url = URL.parse(address);
  if (!url || url.username || url.password) return false;
  return url.protocol === "https:" || (url.protocol === "http:" && LOOPBACK.test(url.hostname));
}

const protectedUrl = z
  .string()
  .refine(isProtected, { error: "expected an https URL (http only on loopback)", abort: true });

/** The URL comes out with no slash at its end, so that a path can follow it. */
export const publicUrlSchema = protectedUrl
  .refine((url) => !/[?#]/.test(url), "expected a URL without a query or a fragment")
  .transform((url) => new URL(url).href.replace(/\/$/, ""));

const addressRange = z
  .string()
  .refine(
    (range) => ipaddr.isValidCIDR(range) || ipaddr.IPv4.isValidFourPartDecimal(range) || ipaddr.IPv6.isValid(range),
    "expected an IP address or a CIDR range",
  );

const header = z.string().regex(/^[\w-]+$/, "expected the name of a header");

const oidc = z
  .strictObject({
    issuer: protectedUrl.describe("Exactly as the provider's discovery document has it"),
    clientId: text,
    clientSecret: z
      .never({ error: "a secret does not belong here: use clientSecretFile or clientSecretEnv" })
      .optional(),
    clientSecretFile: text.optional().describe("Without this or clientSecretEnv, Refloat is a public client"),
    clientSecretEnv: text.optional().describe("The name of an environment variable"),
    scopes: z.array(text).default(["profile", "email", "offline_access"]).describe("Besides openid"),
    promptConsent: z
      .boolean()
      .optional()
      .describe("Send prompt=consent. Default: with the scope offline_access, unless the provider is Entra ID"),
    userClaim: text
      .default("email")
      .describe("The name in bindings and the audit log. People must not be able to set it"),
    groupsClaim: text.default("groups").describe("In the ID token, or else at the userinfo endpoint"),
    sessionLifetime: duration.prefault("12h").describe("Counted from the sign-in"),
    refreshInterval: duration.prefault("1m").describe("How often the provider is asked whether a session still stands"),
    outageGrace: duration
      .prefault("15m")
      .describe("How long sessions go on while the provider or the database does not answer"),
    trustedProxies: z
      .array(addressRange)
      .default([])
      .describe(
        "Addresses or CIDR ranges whose X-Forwarded-For counts. Without it, all behind an ingress share one limit on sign-ins",
      ),
  })
  .refine(({ clientSecretFile, clientSecretEnv }) => !clientSecretFile || !clientSecretEnv, {
    path: ["clientSecretEnv"],
    error: "expected either this or clientSecretFile",
  });

const proxy = z.strictObject({
  trustedPeers: z
    .array(addressRange.refine((range) => !/\/0+$/.test(range), "this would let anyone claim any identity"))
    .min(1)
    .describe("Addresses or CIDR ranges from which the proxy connects"),
  userHeader: header.default("X-Forwarded-Email"),
  groupsHeader: header.default("X-Forwarded-Groups").describe("Split at commas"),
  signOutUrl: z
    .string()
    .regex(/^(\/|https:\/\/)/, "expected a path or an https URL")
    .default("/oauth2/sign_out"),
  sessionCookie: z
    .union([text, z.literal(false)], { error: "expected the name of a cookie, or false" })
    .default("_oauth2_proxy")
    .describe("oauth2-proxy's cookie, which says when it last asked the identity provider. false: another proxy"),
  operatorGrace: duration
    .prefault("24h")
    .describe("How long an operator may write after oauth2-proxy last asked the identity provider"),
});

// Both lists are required, so that a line that was commented out never widens a binding.
const grant = {
  role: right.shape.role,
  managementClusters: z.array(text).min(1).describe("Names, in which * stands for any text"),
  namespaces: z.array(namespacePattern).min(1).describe("The same. Only * alone covers providers too"),
};

const binding = z
  .strictObject({ ...grant, users: z.array(text).default([]), groups: z.array(text).default([]) })
  .refine(({ users, groups }) => users.length + groups.length > 0, "expected users or groups");

const tokens = z.strictObject({
  enabled: z.boolean().default(true),
  maxLifetime: duration.prefault("90d").describe("It limits existing tokens too"),
  operatorGrace: duration
    .prefault("24h")
    .describe("How long after its owner was last seen signed in a token may write"),
  viewerGrace: duration.prefault("7d").describe("How long after its owner was last seen signed in a token may read"),
});

const jwtBinding = z
  .strictObject({
    name: z
      .string()
      .regex(/^[\w.-]{1,63}$/, "expected letters, digits, dots or dashes")
      .describe("For the audit log"),
    issuer: text.describe("The claim iss"),
    audience: text.describe("The claim aud. Choose one that nothing but this Refloat accepts"),
    // A CI service signs for all of its customers, and each of them chooses the audience.
    subjects: z
      .array(text.refine((it) => !/^(?:\w+:)?\*/.test(it), "this would admit anyone for whom the issuer signs"))
      .min(1)
      .describe("Values of the claim sub, in which * stands for any text"),
    claims: z.record(text, z.string()).default({}).describe("Further claims, which must have exactly these values"),
    jwksUrl: protectedUrl.optional().describe("Default: the one that the issuer's discovery document names"),
    jwksFile: text.optional().describe("The issuer's public keys, where Refloat cannot ask it"),
    ...grant,
  })
  .refine(({ jwksUrl, jwksFile }) => !jwksUrl || !jwksFile, {
    path: ["jwksUrl"],
    error: "expected either this or jwksFile",
  })
  .refine(({ issuer, jwksUrl, jwksFile }) => jwksUrl ?? jwksFile ?? isProtected(issuer), {
    path: ["issuer"],
    error: "expected an https URL (http only on loopback), or else jwksUrl or jwksFile",
  });

export const authSchema = z
  .strictObject({
    oidc: oidc.optional(),
    proxy: proxy.optional(),
    bindings: z.array(binding).min(1),
    tokens: tokens.prefault({}).describe("API tokens, which people make for their scripts"),
    jwt: z.array(jwtBinding).default([]).describe("Rights for the JWTs of a CI system or a service account"),
    public: z
      .array(z.enum(["status"]))
      .default([])
      .describe("What needs no sign-in"),
  })
  .refine(({ oidc, proxy }) => !oidc !== !proxy, "expected either oidc or proxy");

export const impersonationSchema = z.preprocess(
  (value) => (value === true ? {} : value === false ? undefined : value),
  z.strictObject({ userPrefix: z.string().default(""), groupPrefix: z.string().default("") }).optional(),
);

export type AuthSettings = z.infer<typeof authSchema>;
export type OidcSettings = z.infer<typeof oidc>;
export type ProxySettings = z.infer<typeof proxy>;
export type TokenSettings = z.infer<typeof tokens>;
export type JwtBinding = z.infer<typeof jwtBinding>;
export type Binding = z.infer<typeof binding>;
export type Impersonation = NonNullable<z.infer<typeof impersonationSchema>>;
