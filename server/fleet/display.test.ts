import { expect, test } from "vitest";
import { linksFor, templateError } from "./display";

const CLUSTER = {
  managementCluster: "arn:aws:eks:eu-west-1:1:cluster/a&b#c",
  namespace: "retail",
  name: "edge-1",
  labels: { "example.com/team": "web" },
};
const urlsOf = (url, cluster = CLUSTER) => linksFor(cluster, [{ name: "Link", url }]).map(({ url }) => url);

test("each value is encoded, so it cannot add a parameter or leave its path segment", () => {
  const [url] = urlsOf("https://example.com/{namespace}/{name}?on={managementCluster}&team={labels.example.com/team}");
  const { pathname, searchParams, hash } = new URL(url);
  expect([pathname, Object.fromEntries(searchParams), hash]).toEqual([
    "/retail/edge-1",
    { on: CLUSTER.managementCluster, team: "web" },
    "",
  ]);
});

test("JSON in a query is no placeholder", () => {
  const template = 'https://example.com/explore?left={"expr":"{name}"}';
  expect(templateError(template)).toBeUndefined();
  expect(new URL(urlsOf(template)[0]).searchParams.get("left")).toBe('{"expr":"edge-1"}');
});

test.each([
  "https://example.com/{labels.env}",
  "https://example.com/{labels.constructor}",
  "https://{managementCluster}/",
])("%s is left out where it would lead nowhere", (template) => expect(urlsOf(template)).toEqual([]));

test.each([
  ["javascript:alert(1)", "http:// or https://"],
  ["{labels.scheme}://example.com", "http:// or https://"],
  ["//example.com/{name}", "http:// or https://"],
  ["https://example.com/{cluster}", "{cluster} is unknown"],
  ["https://example.com/{labels.}", "{labels.} is unknown"],
])("%s is refused", (template, words) => expect(templateError(template)).toContain(words));
