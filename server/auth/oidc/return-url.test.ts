import { expect, test } from "vitest";
import { returnUrl } from "./return-url";

const PUBLIC_URL = "https://tools.example.com/refloat";

test.each(["/refloat/clusters?state=stuck", "/refloat?finding=1"])("under a base path, returns to %s", (path) => {
  expect(returnUrl(path, PUBLIC_URL)).toBe(`https://tools.example.com${path}`);
});

test.each([null, "/", "/wiki", "/refloat-old/", "/refloat/../wiki", "/refloat/auth/start", "//example.com/refloat/"])(
  "under a base path, goes to the front page instead of %s",
  (path) => expect(returnUrl(path, PUBLIC_URL)).toBe(PUBLIC_URL),
);
