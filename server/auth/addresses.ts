import ipaddr from "ipaddr.js";

const parseRange = (range: string): ReturnType<typeof ipaddr.parseCIDR> =>
  ipaddr.parseCIDR(range.includes("/") ? range : `${range}/${range.includes(":") ? 128 : 32}`);

/** An IPv4 peer of a dual-stack socket counts as IPv4. */
export function addressMatcher(ranges: readonly string[]): (address: string) => boolean {
  const listed = ranges.map(parseRange);
  return (address) => ipaddr.isValid(address) && ipaddr.subnetMatch(ipaddr.process(address), { listed }) === "listed";
}

/** The nearest hop that is no trusted proxy. Whatever stands before it in the header, the client wrote itself. */
export function clientAddress(peer: string, headers: Headers, isTrusted: (address: string) => boolean): string {
  const hops = [...(headers.get("x-forwarded-for")?.split(",") ?? []), peer].map((hop) => hop.trim());
  return hops.findLast((hop) => !isTrusted(hop)) ?? peer;
}
