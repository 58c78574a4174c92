import { expect, test } from "vitest";
import { clusterList } from "@/components/clusters/clusters-url";
import { activityList, incidentList } from "@/components/history/history-url";
import {
  activityPath,
  clustersPath,
  finishedUpgradesPath,
  incidentsPath,
  providersPath,
  rolloutsPath,
  triagePath,
} from "@/components/paths";
import { providerList } from "@/components/providers/providers-url";
import { finishedList, pathFromUpgrades, waveList } from "@/components/rollouts/rollouts-url";
import { triageList } from "@/components/triage/triage-url";
import { defineList, FLEET_FILTERS, parseAsText } from "./define-list";

const list = defineList({ filters: { search: parseAsText, ...FLEET_FILTERS }, state: { open: parseAsText } });

test.each([
  ["?open=row&offset=25&managementCluster=", {}],
  ["?search=+edge+&managementCluster=eu-west", { search: "edge", managementCluster: "eu-west" }],
  [`?search=${"x".repeat(300)}`, { search: "x".repeat(200) }],
  ["?labelSelector=team%3Dweb", { labelSelector: "team=web" }],
  ["?labelSelector=team+in+(", {}],
])("a request has only the filters that are in force: %s", (query, filter) => {
  expect(list.filterOf(list.load(query))).toStrictEqual(filter);
});

test.each([
  ["50", 50],
  ["-5", 0],
  ["abc", 0],
  ["99999999999999999999", 0],
])("the offset %s is taken as %d", (text, offset) => {
  expect(list.pageOf(list.load(`?offset=${text}`))).toEqual({ offset, limit: 25 });
});

const place = { managementCluster: "arn:aws:eks:eu-west-1:1:cluster/a&b", labelSelector: "team in (a, b)" };

test.each([
  [clusterList, clustersPath, { ...place, search: "edge 1", state: "stuck" }],
  [incidentList, incidentsPath, { ...place, range: "dates", rule: "drain-blocked", cluster: "retail/edge-1" }],
  [activityList, activityPath, { search: "Machine/retail/a", remedy: "pause", action: "id" }],
  [waveList, rolloutsPath, { ...place, to: "v1.34.3+vendor1", state: "ready" }],
  [finishedList, finishedUpgradesPath, place],
  [providerList, (it) => providersPath(it.managementCluster), { managementCluster: place.managementCluster }],
  [triageList, () => triagePath({ id: "id", severity: "info" }), { finding: "id", advisories: true }],
])("a page reads the parameters that a link to it carries: %#", ({ load }, pathOf, parameters) => {
  expect(load(new URL(pathOf(parameters), "http://127.0.0.1"))).toMatchObject(parameters);
});

test.each([
  [{}, "/rollouts"],
  [{ phase: "workers", managementCluster: "m" }, "/rollouts?managementCluster=m&state=moving"],
  [{ tab: "readiness", to: "v1.34", verdict: "blocked", phase: "done" }, "/rollouts?to=v1.34&state=would-stall"],
  [{ tab: "finished", labelSelector: "a=b" }, "/rollouts/finished?labelSelector=a%3Db"],
])("a link to /upgrades with %j leads to %s", (parameters, path) => {
  expect(pathFromUpgrades(parameters)).toBe(path);
});
