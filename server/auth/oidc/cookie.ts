import { parse, serialize } from "cookie";

/** Lax, because the return from the provider, and a link in an alert, come from another site. */
export function defineCookie(baseName: string, publicUrl: string, lifetime: number) {
  const { protocol, pathname: path } = new URL(publicUrl);
  const secure = protocol === "https:";
  // __Host- keeps a sibling domain from planting its own, but would send ours to every other app on a shared host.
  const prefix = path === "/" ? "__Host-" : "__Secure-";
  const name = secure ? prefix + baseName : baseName;
  const write = (value: string, maxAge: number) =>
    serialize(name, value, { secure, httpOnly: true, sameSite: "lax", path, maxAge });
  return {
    read: (headers: Headers): string | undefined => parse(headers.get("cookie") ?? "")[name] || undefined,
    set: (value: string): string => write(value, Math.ceil(lifetime / 1000)),
    clear: (): string => write("", 0),
  };
}
