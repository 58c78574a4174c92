import { expect, test } from "vitest";
import { defineCookie } from "./sign-in-flow";

test.each([
  ["https://refloat.example.com", "__Host-session=x; Max-Age=1; Path=/; HttpOnly; Secure; SameSite=Lax"],
  ["https://example.com/refloat", "__Secure-session=x; Max-Age=1; Path=/refloat; HttpOnly; Secure; SameSite=Lax"],
])("a cookie for %s goes nowhere else", (publicUrl, header) => {
  expect(defineCookie("session", publicUrl, 1000).set("x")).toBe(header);
});
