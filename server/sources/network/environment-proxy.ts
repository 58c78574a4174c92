// HTTPS_PROXY and NO_PROXY as Go reads them. The npm libraries for this lack address ranges, which clusters rely on.
import { BlockList, isIP } from "node:net";

export type Variables = Readonly<Record<string, string | undefined>>;

const ALWAYS_DIRECT = ["localhost", "127.0.0.0/8", "::1"];

function inRange(host: string, range: string): boolean {
  const [network = "", bits = ""] = range.split("/");
  const version = isIP(host);
  if (!version || isIP(network) !== version || !/^\d+$/.test(bits)) return false;
  if (Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const addresses = new BlockList();
  addresses.addSubnet(network, Number(bits), family);
  return addresses.check(host, family);
}

function exempts(entry: string, server: URL): boolean {
  const host = server.hostname.replace(/^\[|\]$/g, "");
  if (entry === "*" || entry === host) return true;
  if (entry.includes("/")) return inRange(host, entry);
  const domain = entry.replace(/^\*/, "");
  const port = server.port || (server.protocol === "https:" ? "443" : "80");
  return [server.hostname, `${server.hostname}:${port}`].some((name) =>
    domain.startsWith(".") ? name.endsWith(domain) : `.${name}`.endsWith(`.${domain}`),
  );
}

export function environmentProxy(server: URL, env: Variables): string | undefined {
  const read = (name: string) => env[name] || env[name.toLowerCase()];
  const proxy = read(server.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY");
  const direct = [
    ...ALWAYS_DIRECT,
    ...(read("NO_PROXY")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? []),
  ];
  if (!proxy || direct.some((entry) => exempts(entry, server))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}
