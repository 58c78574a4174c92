// A tenant chooses their cluster's endpoint, and must not be able to aim Refloat at a cloud's metadata service.
import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";

const REFUSED_RANGES = ["linkLocal", "unspecified", "multicast", "broadcast"];
/** The metadata services of large clouds that are not link-local. */
const METADATA_SERVICES = ["fd00:ec2::254", "fd20:ce::254", "100.100.100.200"];
/** Addresses in these ranges carry an IPv4 address in their last four bytes, which a gateway then dials. */
const TRANSLATED_RANGES = ["rfc6052", "rfc6145"];

/** Whether Refloat must not dial this address. False for a name, which is judged by what it resolves to. */
export function isRefusedAddress(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, "");
  if (!ipaddr.isValid(bare)) return false;
  const given = ipaddr.process(bare);
  const address = TRANSLATED_RANGES.includes(given.range())
    ? ipaddr.fromByteArray(given.toByteArray().slice(-4))
    : given;
  return REFUSED_RANGES.includes(address.range()) || METADATA_SERVICES.includes(address.toString());
}

/** Judges the very answer that the socket will use, so a name cannot pass first and then resolve differently. */
export const guardLookup =
  (resolve = lookup as LookupFunction): LookupFunction =>
  (host, options, callback) =>
    resolve(host, options, (error, found, family) => {
      const addresses = error ? [] : typeof found === "string" ? [found] : found.map(({ address }) => address);
      const refusal = addresses.some(isRefusedAddress)
        ? new Error(`${host} resolves to a link-local or reserved address`)
        : null;
      callback(error ?? refusal, found, family);
    });
