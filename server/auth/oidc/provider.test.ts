import { expect, test } from "vitest";
import { promptsConsent } from "./provider";

const ENTRA_ID = "https://login.microsoftonline.com/1234/v2.0";

test.each([
  [{}, true],
  [{ scopes: ["email"] }, false],
  [{ issuer: ENTRA_ID }, false],
  [{ issuer: ENTRA_ID, promptConsent: true }, true],
  [{ promptConsent: false }, false],
])("with %j, asking for consent is %s", (settings, expected) => {
  expect(promptsConsent({ issuer: "https://id.example.com", scopes: ["offline_access"], ...settings })).toBe(expected);
});
