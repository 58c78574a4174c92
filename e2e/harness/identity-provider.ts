// A real OpenID provider on loopback. Its sign-in page has a link for each account.
import { generateKeyPairSync, type KeyObject } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer, type ServerOptions } from "node:https";
import { decodeJwt, SignJWT, type JWTPayload } from "jose";
import Provider, { type Configuration } from "oidc-provider";
import { listen } from "@/server/api/http/listen";

export const CLIENT = { id: "refloat", secret: "MARKER-client-secret" };

export const newSigningKey = (): KeyObject => generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;

export interface IdentityProvider {
  issuer: string;
  /** The claims of each account. A test may change them, or delete an account to revoke its grants. */
  accounts: Record<string, Record<string, unknown>>;
  /** While set, ID tokens are signed again with these changes. */
  spoil?: { claims?: JWTPayload; key?: KeyObject };
  isDown: boolean;
  /** Every token that it has handed out. */
  issued: string[];
  /** Gives a refresh token, as a sign-in would have. */
  grant(account: string): Promise<string>;
  stop(): Promise<void>;
}

function configure({ accounts }: IdentityProvider, key: KeyObject, redirectUrl: string): Configuration {
  const [grant_types, redirect_uris] = [["authorization_code", "refresh_token"], [redirectUrl]];
  return {
    clients: [{ client_id: CLIENT.id, client_secret: CLIENT.secret, grant_types, redirect_uris }],
    jwks: { keys: [{ ...key.export({ format: "jwk" }), kid: "only" }] },
    cookies: { keys: ["not a secret"] },
    claims: { email: ["email", "email_verified"], profile: ["groups", "hasgroups"] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    rotateRefreshToken: true,
    ttl: { IdToken: 60, AccessToken: 3600, RefreshToken: 3600, Grant: 3600, Session: 3600, Interaction: 600 },
    findAccount: (_context, sub) =>
      accounts[sub] && { accountId: sub, claims: () => ({ sub, email: `${sub}@example.com`, ...accounts[sub] }) },
  };
}

async function chooseAccount(provider: Provider, names: string[], request: IncomingMessage, response: ServerResponse) {
  const accountId = new URL(request.url ?? "", provider.issuer).searchParams.get("account");
  if (!accountId) {
    response.setHeader("content-type", "text/html");
    return void response.end(names.map((name) => `<p><a href="?account=${name}">${name}</a>`).join(""));
  }
  const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
  grant.addOIDCScope("openid email profile offline_access");
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

export async function startIdentityProvider(
  redirectUrl: string,
  accounts: IdentityProvider["accounts"],
  /** Serves TLS under this name, which only the forward proxy resolves. */
  tls?: ServerOptions & { host: string },
): Promise<IdentityProvider> {
  const server = tls ? createTlsServer(tls) : createServer();
  const issuer = `${tls ? `https://${tls.host}` : "http://127.0.0.1"}:${await listen(server, "127.0.0.1", 0)}`;
  const stop = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  const controls: IdentityProvider = { issuer, accounts, isDown: false, issued: [], grant, stop };
  const key = newSigningKey();
  const provider = new Provider(issuer, configure(controls, key, redirectUrl));

  async function grant(accountId: string): Promise<string> {
    const [granted, scope] = [
      new provider.Grant({ accountId, clientId: CLIENT.id }),
      "openid email profile offline_access",
    ];
    granted.addOIDCScope(scope);
    const [client, grantId] = [(await provider.Client.find(CLIENT.id))!, await granted.save()];
    return new provider.RefreshToken({ accountId, client, grantId, scope, gty: "authorization_code" }).save();
  }

  provider.use(async (context, next) => {
    await next();
    const tokens = context.body as Record<string, string | undefined> | undefined;
    if (context.path !== "/token" || !tokens?.id_token) return;
    const { spoil } = controls;
    if (spoil) {
      tokens.id_token = await new SignJWT({ ...decodeJwt<JWTPayload>(tokens.id_token), ...spoil.claims })
        .setProtectedHeader({ alg: "RS256", kid: "only" })
        .sign(spoil.key ?? key);
    }
    controls.issued.push(...["id_token", "access_token", "refresh_token"].flatMap((name) => tokens[name] ?? []));
  });

  const handle = provider.callback();
  server.on("request", (request, response) => {
    if (controls.isDown) response.writeHead(503).end();
    else if (request.url?.startsWith("/interaction/"))
      chooseAccount(provider, Object.keys(accounts), request, response).catch(() => response.writeHead(400).end());
    else void handle(request, response);
  });
  return controls;
}
