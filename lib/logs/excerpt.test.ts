import { expect, test } from "vitest";
import { readEntries } from "./entries";
import { subjectsOf } from "./errors";
import { foldEntries } from "./excerpt";

const named = (kind, name) => ({ kind, namespace: "retail", name });
const subjectOf = subjectsOf(named("Cluster", "edge-1"), [named("Machine", "edge-1-a"), named("AWSCluster", "edge-1")]);

function excerpt(...written: string[]) {
  const lines = written.flatMap((text) => text.split("\n"));
  const stamp = (index: number) => `2026-06-01T12:00:${String(index).padStart(2, "0")}.5Z`;
  return foldEntries(readEntries(lines.map((line, index) => `${stamp(index)} ${line}\n`).join("")), subjectOf);
}

const klog = (body: string, severity = "E") => `${severity}0601 12:00:00.000000       1 controller.go:324] ${body}`;
const machine = { namespace: "retail", name: "edge-1-a" };

test.each(
  Object.entries({
    klog: klog('"Failed" err="no quota" Machine="retail/edge-1-a"'),
    "klog, by reconciled kind": klog(
      '"Failed" err="no quota" controllerKind="Machine" namespace="retail" name="edge-1-a"',
    ),
    "klog, with JSON values": klog(
      `"Failed" err="no quota" spec={"a":"b c=d"} ids=[1 2] machine=${JSON.stringify(machine)} x=1`,
    ),
    klogr: klog('"msg"="Failed" "error"="no quota" "machine"="edge-1-a" "namespace"="retail"'),
    JSON: JSON.stringify({ ts: 1, msg: "Failed", err: "no quota", Machine: machine }),
    "zap's JSON": JSON.stringify({ level: "error", msg: "Failed", error: "no quota", Machine: machine }),
    "zap's console": `2026-06-01T12:00:00Z\tERROR\tcontrollers\tFailed\t${JSON.stringify({ error: "no quota", Machine: machine })}\nmain.run\n\t/src/main.go:1`,
  }),
)("reads an error about a Machine from %s", (_, line) => {
  expect(excerpt(line)).toMatchObject([
    { level: "error", object: "Machine/retail/edge-1-a", message: "Failed", error: "no quota" },
  ]);
});

test("reads a value of several lines, and the keys after it", () => {
  const line = klog('"Failed" err=<\n\tgot 409:\n\t{"type": "SecurityGroupRuleExists"}\n > AWSCluster="retail/edge-1"');
  expect(excerpt("\tthe end of an earlier value\n >", line)).toMatchObject([
    { object: "AWSCluster/retail/edge-1", error: 'got 409:\n{"type": "SecurityGroupRuleExists"}' },
  ]);
});

test("keeps a Machine that is gone, if the line names its Cluster", () => {
  const line = klog('"Gone" controllerKind="Machine" namespace="retail" name="edge-1-z" Cluster="retail/edge-1"');
  expect(excerpt(line)).toMatchObject([{ object: "Machine/retail/edge-1-z" }]);
});

test.each(
  Object.entries({
    "a longer name": '"Failed" Cluster="retail/edge-10"',
    "another namespace": '"Failed" Cluster="media/edge-1"',
    "a name without a namespace": '"Failed" cluster="edge-1"',
    "another kind of the same name": '"Failed" controllerKind="Cluster" namespace="retail" name="edge-1-a"',
    "another cluster's line that mentions ours": '"Failed" Cluster="retail/edge-2" Machine="retail/edge-1-a"',
    "another namespace's line that mentions ours": '"Failed" namespace="media" Cluster="retail/edge-1"',
    "a key inside a quoted value": '"Failed" err="x\\" Cluster=\\"retail/edge-1" other=" Cluster=retail/edge-1"',
    "a key inside a value of several lines": '"Failed" err=<\n\t > Cluster="retail/edge-1"\n > a=1',
    "a name in the message": '"Failed for retail/edge-1"',
  }),
)("shows nothing for %s", (_, body) => expect(excerpt(klog(body))).toEqual([]));

test("folds repeats whose request ids differ, and puts errors first", () => {
  const failed = (id: number) =>
    klog(`"Failed" err="req-${id}1111111-2222-3333-4444-555555555555" Cluster="retail/edge-1"`);
  const info = JSON.stringify({ v: 0, msg: "Scaling", Machine: machine, token: "swordfish" });
  const lines = excerpt(failed(1), failed(2), failed(3), info);
  expect(lines).toMatchObject([
    { level: "error", count: 3, firstAt: "2026-06-01T12:00:00Z", lastAt: "2026-06-01T12:00:02Z" },
    { level: "info", message: "Scaling", count: 1 },
  ]);
  expect(JSON.stringify(lines)).not.toContain("swordfish");
});
