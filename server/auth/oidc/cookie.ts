import { parse, serialize } from "cookie";

/** Lax, because the return from the provider, and a link in an alert, come from another site. */
export function defineCookie(baseName: string, publicUrl: string, lifetime: number) {
  const secure = publicUrl.startsWith("https:");
  // The prefix keeps a sibling domain from planting its own.
  const name = secure ? `__Host-${baseName}` : baseName;
  const write = (value: string, maxAge: number) =>
    serialize(name, value, { secure, httpOnly: true, sameSite: "lax", path: "/", maxAge });
  return {
    read: (headers: Headers): string | undefined => parse(headers.get("cookie") ?? "")[name] || undefined,
    set: (value: string): string => write(value, Math.ceil(lifetime / 1000)),
    clear: (): string => write("", 0),
  };
}
