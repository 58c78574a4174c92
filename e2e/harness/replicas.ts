// Two Refloats with one config, one PostgreSQL database and one public URL, behind sign-in.
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startBrowserProxy } from "./browser-proxy";
import { freePorts } from "./daemon";
import { CLIENT, startIdentityProvider } from "./identity-provider";
import type { Postgres } from "./postgres";
import { startRefloat } from "./refloat";
import { BINDINGS, people } from "./sso";

/** The first replica answers at the public URL. */
export async function startReplicas(postgres: Postgres, parent: string, args: string[], more: object = {}) {
  const [port] = await freePorts(1);
  const publicUrl = `http://127.0.0.1:${port}`;
  const provider = await startIdentityProvider(`${publicUrl}/auth/callback`, people());
  const folder = await mkdtemp(join(parent, "replicas-"));
  const oidc = { issuer: provider.issuer, clientId: CLIENT.id, clientSecretFile: "client-secret" };
  const config = {
    publicUrl,
    databaseUrl: await postgres.createDatabase(),
    auth: { oidc, bindings: BINDINGS },
    alerts: { resolveAfter: "1s" },
    ...more,
  };
  await writeFile(join(folder, "client-secret"), CLIENT.secret);
  await writeFile(join(folder, "refloat.yaml"), JSON.stringify(config));

  const start = (at?: number) => startRefloat(["--config", join(folder, "refloat.yaml"), ...args], { port: at });
  const [one, second] = await Promise.all([start(port), start()]);
  const front = await startBrowserProxy(second.port, new URL(publicUrl).host);
  async function stop(): Promise<void> {
    front.close();
    await Promise.all([provider, one, second].map((part) => part.stop()));
  }
  return { one, two: { ...second, url: front.url }, stop };
}
