import ipaddr from "ipaddr.js";
import { z } from "zod";
import { duration } from "./duration-schema";

const text = z.string().min(1);
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

function isProtected(address: string): boolean {
  const url = URL.parse(address);
  if (!url || url.username || url.password) return false;
  return url.protocol === "https:" || (url.protocol === "http:" && LOOPBACK.test(url.hostname));
}

const protectedUrl = z
  .string()
  .refine(isProtected, { error: "expected an https URL (http only on loopback)", abort: true });

/** It comes out with no slash at its end, so that a path can follow it. */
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
    issuer: protectedUrl,
    clientId: text,
    clientSecret: z
      .never({ error: "a secret does not belong here: use clientSecretFile or clientSecretEnv" })
      .optional(),
    clientSecretFile: text.optional(),
    clientSecretEnv: text.optional().describe("The name of an environment variable"),
    scopes: z.array(text).default(["profile", "email", "offline_access"]).describe("Besides openid"),
    promptConsent: z
      .boolean()
      .optional()
      .describe("Send prompt=consent. Default: with the scope offline_access, unless the provider is Entra ID"),
    userClaim: text.default("email"),
    groupsClaim: text.default("groups"),
    sessionLifetime: duration.prefault("12h"),
    refreshInterval: duration.prefault("1m").describe("How often the provider is asked whether a session still stands"),
    outageGrace: duration
      .prefault("15m")
      .describe("How long sessions go on while the provider or the database does not answer"),
    trustedProxies: z
      .array(addressRange)
      .default([])
      .describe("Whose X-Forwarded-For counts, to limit sign-in attempts"),
  })
  .refine(({ clientSecretFile, clientSecretEnv }) => !clientSecretFile || !clientSecretEnv, {
    path: ["clientSecretEnv"],
    error: "expected either this or clientSecretFile",
  });

const proxy = z.strictObject({
  trustedPeers: z
    .array(addressRange.refine((range) => !/\/0+$/.test(range), "this would let anyone claim any identity"))
    .min(1),
  userHeader: header.default("X-Forwarded-Email"),
  groupsHeader: header.default("X-Forwarded-Groups"),
  signOutUrl: z
    .string()
    .regex(/^(\/|https:\/\/)/, "expected a path or an https URL")
    .default("/oauth2/sign_out"),
});

const namespacePattern = z.string().regex(/^[-a-z0-9*]+$/, "expected a namespace, in which * may stand for any text");

// Both lists are required, so that a line that was commented out never widens a binding.
const binding = z
  .strictObject({
    role: z.enum(["viewer", "operator"]),
    users: z.array(text).default([]),
    groups: z.array(text).default([]),
    managementClusters: z.array(text).min(1),
    namespaces: z.array(namespacePattern).min(1),
  })
  .refine(({ users, groups }) => users.length + groups.length > 0, "expected users or groups");

export const authSchema = z
  .strictObject({
    oidc: oidc.optional(),
    proxy: proxy.optional(),
    bindings: z.array(binding).min(1),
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
export type Binding = z.infer<typeof binding>;
export type Impersonation = NonNullable<z.infer<typeof impersonationSchema>>;
export type PublicFeature = AuthSettings["public"][number];
