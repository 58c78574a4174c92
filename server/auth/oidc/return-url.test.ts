import { expect, test } from "vitest";
import { returnUrl, returnUrlOfState, stateWithReturnUrl } from "./return-url";

const PUBLIC_URL = "https://tools.example.com/refloat";

test.each(["/refloat/clusters?state=stuck", "/refloat?finding=1", "/refloat#silenced"])(
  "under a base path, returns to %s",
  (path) => {
    expect(returnUrl(path, PUBLIC_URL)).toBe(`https://tools.example.com${path}`);
  },
);

test.each([null, "/", "/wiki", "/refloat-old/", "/refloat/../wiki", "/refloat/auth/start", "//example.com/refloat/"])(
  "under a base path, goes to the front page instead of %s",
  (path) => expect(returnUrl(path, PUBLIC_URL)).toBe(PUBLIC_URL),
);

test.each([
  ["/refloat/clusters?_rsc=1a2b", "/clusters"],
  ["/refloat/clusters?state=stuck&_rsc=1a2b#main", "/clusters?state=stuck#main"],
])("drops the router's own parameter from %s", (wanted, path) => {
  expect(returnUrl(wanted, PUBLIC_URL)).toBe(PUBLIC_URL + path);
});

test("a state gives back its page, unless that is very long or not Refloat's", () => {
  const through = (url) => returnUrlOfState(stateWithReturnUrl("random", url), PUBLIC_URL);
  expect(through(`${PUBLIC_URL}/clusters?search=a.b#main`)).toBe(`${PUBLIC_URL}/clusters?search=a.b#main`);
  expect(through(`${PUBLIC_URL}/clusters?search=${"x".repeat(400)}`)).toBe(PUBLIC_URL);
  expect(through("https://tools.example.com//example.com/refloat/")).toBe(PUBLIC_URL);
  expect(returnUrlOfState(null, PUBLIC_URL)).toBe(PUBLIC_URL);
});
