// Refloat behind sign-in, with people whose bindings fit the demo fleet.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePorts } from "./daemon";
import { CLIENT, startIdentityProvider } from "./identity-provider";
import { startRefloat } from "./refloat";

export const BINDINGS = [
  { role: "viewer", groups: ["staff"], managementClusters: ["*"], namespaces: ["*"] },
  { role: "operator", groups: ["retail-team"], managementClusters: ["eu-*"], namespaces: ["retail"] },
  { role: "operator", groups: ["platform-team"], managementClusters: ["*"], namespaces: ["*"] },
];

export const people = () => ({
  vera: { groups: ["staff"] },
  oskar: { groups: ["retail-team", "choir"] },
  petra: { groups: ["platform-team"] },
  otto: { groups: ["choir"] },
});

/** Its folder holds the config and the database, and goes when it stops. `halt` leaves it for a restart. */
export async function serveWithConfig(config: object, args: string[], port?: number, bin?: string) {
  const folder = await mkdtemp(join(tmpdir(), "refloat-sso-"));
  await writeFile(join(folder, "client-secret"), `${CLIENT.secret}\n`);
  await writeFile(
    join(folder, "refloat.yaml"),
    JSON.stringify({ dataDir: ".", alerts: { resolveAfter: "1s" }, ...config }),
  );
  const refloat = await startRefloat(["--config", join(folder, "refloat.yaml"), ...args], { port, bin });
  async function stop(): Promise<void> {
    await refloat.stop();
    await rm(folder, { recursive: true, force: true });
  }
  return { ...refloat, folder, stop, halt: () => refloat.stop() };
}

export async function startSso(
  { oidc = {}, auth = {}, config = {}, bindings = BINDINGS, args = ["--demo"] } = {},
  build?: { bin: string; basePath: string },
) {
  const [port] = await freePorts(1);
  const publicUrl = `http://127.0.0.1:${port}${build?.basePath ?? ""}`;
  const provider = await startIdentityProvider(`${publicUrl}/auth/callback`, people());
  const client = { issuer: provider.issuer, clientId: CLIENT.id, clientSecretFile: "client-secret" };
  const refloat = await serveWithConfig(
    { publicUrl, auth: { oidc: { ...client, ...oidc }, bindings, ...auth }, ...config },
    args,
    port,
    build?.bin,
  );
  return { ...refloat, provider, stop: async () => void (await Promise.all([refloat.stop(), provider.stop()])) };
}
