import { expect, test } from "vitest";
import { shortName } from "./short-name";

const arn = (region, account, name) => `arn:aws:eks:${region}:${account}:cluster/${name}`;

test.each([
  [
    [arn("eu-west-1", 1, "capi"), "admin@lab"],
    ["capi", "admin@lab"],
  ],
  [
    ["ana@capi.eu-west-1.eksctl.io", "gke_shop_europe-west4_hub"],
    ["capi", "hub"],
  ],
  [
    [arn("eu-west-1", 1, "capi"), "capi"],
    ["capi (eu-west-1)", "capi"],
  ],
  [
    [arn("eu-west-1", 1, "capi"), arn("eu-west-1", 2, "capi")],
    ["capi (1)", "capi (2)"],
  ],
  [
    [arn("eu-west-1", 1, "capi"), arn("eu-west-1", 2, "capi"), arn("us-east-1", 1, "capi")],
    [arn("eu-west-1", 1, "capi"), "capi (2)", "capi (us-east-1)"],
  ],
])("%j are shortened to %j", (all, expected) => {
  expect(all.map((name) => shortName(name, all))).toEqual(expected);
});
