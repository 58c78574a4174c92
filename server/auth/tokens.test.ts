import { expect, test } from "vitest";
import { days, hours } from "@/lib/kube/time";
import { standingOf } from "./tokens";

const RETAIL = { role: "operator", managementClusters: ["*"], namespaces: ["retail"] };
const tokens = { maxLifetime: days(90), operatorGrace: hours(24), viewerGrace: days(7) };
const LOST = "because ana is no longer an operator of retail in all management clusters.";

test.each([
  ["active", undefined, {}, [RETAIL]],
  ["active", `has lost some of its rights, ${LOST}`, {}, [{ ...RETAIL, managementClusters: ["eu-*"] }]],
  ["read-only", `only reads, ${LOST}`, {}, [{ ...RETAIL, role: "viewer" }]],
  ["suspended", `has lost its rights, ${LOST}`, { ownerSeenAt: days(8) }, [{ ...RETAIL, namespaces: ["games"] }]],
  [
    "read-only",
    "only reads until ana signs in again, because they have not been seen",
    { ownerSeenAt: days(8) },
    [RETAIL],
  ],
  ["suspended", "is off until ana signs in again, because they have not been seen", { ownerSeenAt: 0 }, [RETAIL]],
  ["suspended", "the identity provider no longer vouches for them", { ownerSeenAt: undefined }, [RETAIL]],
  ["expired", "expired at 1970-01-02T00:00:00Z", { expiresAt: days(1) }, []],
])("a token is %s: %s", (state, why, fields, rights) => {
  const token = {
    owner: "ana",
    ownerGroups: [],
    right: RETAIL,
    createdAt: 0,
    expiresAt: days(30),
    ownerSeenAt: days(10),
  };
  const bindings = rights.map((right) => ({ ...right, users: ["ana"], groups: [] }));
  expect(standingOf({ ...token, ...fields }, { bindings, tokens }, days(10))).toEqual({
    state,
    limitation: why && expect.stringContaining(why),
  });
});
