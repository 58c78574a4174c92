import { expect, test } from "vitest";
import { addressMatcher, clientAddress } from "./addresses";

const isTrusted = addressMatcher(["10.0.0.0/24", "::1"]);

test("matches ranges and single addresses, also through a dual-stack socket", () => {
  const addresses = ["10.0.0.9", "::ffff:10.0.0.9", "::1", "10.0.1.9", "::2", "", "unknown"];
  expect(addresses.filter(isTrusted)).toEqual(["10.0.0.9", "::ffff:10.0.0.9", "::1"]);
});

test("believes X-Forwarded-For only as far as trusted proxies wrote it", () => {
  const headers = new Headers({ "x-forwarded-for": "192.0.2.1, 192.0.2.2, 10.0.0.8" });
  expect(clientAddress("10.0.0.9", headers, isTrusted)).toBe("192.0.2.2");
  expect(clientAddress("192.0.2.3", headers, isTrusted)).toBe("192.0.2.3");
});
