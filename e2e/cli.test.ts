import { expect, onTestFinished, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import manifest from "@/package.json";
import { runCli } from "./harness/cli";
import { startRefloat } from "./harness/refloat";
import { remediesAt } from "./harness/remedies";

const NOW = ["--now", "2026-06-01T12:00:00Z"];
const checkDump = (draft, ...flags) =>
  runCli(["check", "--snapshot", "west=-", ...NOW, ...flags], {
    input: JSON.stringify({ apiVersion: "v1", kind: "List", items: draft.objects }),
  });

test("a healthy dump exits 0, and the output names the clock", async () => {
  expect(await checkDump(buildCluster())).toEqual({
    status: 0,
    stderr: "",
    stdout:
      "west: a dump, judged at 2026-06-01T12:00:00Z (--now), 1 cluster\n\n0 findings, 0 advisories. Clusters: 1 healthy.\n",
  });
});

test("a finding exits 1, as JSON and as text that cannot steer the terminal", async () => {
  const draft = buildCluster({ release: "v1.10" });
  leaveStaleFailure(draft, "\u001b[2Jwiped");
  const json = await checkDump(draft, "--output", "json");
  expect(json.status).toBe(1);
  expect(JSON.parse(json.stdout).findings).toMatchObject([
    { rule: "stale-failure", managementCluster: "west", object: "Cluster/retail/edge-1" },
  ]);
  const text = await checkDump(draft);
  expect(text.stdout).toContain("WARNING The Cluster is marked Failed by an error that has since cleared");
  expect(text.stdout).not.toContain("\u001b");
});

test("an advisory alone exits 0", async () => {
  const draft = buildCluster({ release: "v1.13" });
  leaveStaleFailure(draft);
  expect(await checkDump(draft)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("0 findings, 1 advisory"),
  });
});

test.each([
  [["check"], /kubeconfig/],
  [["serve"], /kubeconfig/],
  [["check", "--snapshot", "absent.yaml"], /absent.yaml: no such file/],
  [["check", "--demo", ...NOW], /--now is only for dumps/],
  [["check", "--snapshot", "-", "--now", "2026-06-01 12:00"], /with its zone/],
  [["check", "--demo", "--output", "xml"], /text, json/],
  [["serve", "--demo", "--host", "0.0.0.0"], /loopback only/],
  [["chekc"], /Did you mean check/],
])("%j exits 2 and says why", async (args, message) => {
  expect(await runCli(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("--version and --help", async () => {
  expect(await runCli(["--version"])).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
  expect(await runCli(["check", "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("--snapshot <[name=]path>"),
  });
});

test("check-move exits 0 for a namespace that is ready, 1 for one that is not, and 2 if it cannot tell which is meant", async () => {
  const checkMove = (namespace, ...flags) => runCli(["check-move", "--demo", "--namespace", namespace, ...flags]);
  expect(await checkMove("data", "--from", "eu-north")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Ready to move.\n$/),
  });
  const stranding = await checkMove("platform", "--to", "us-east", "--output", "json");
  expect(stranding.status).toBe(1);
  expect(JSON.parse(stranding.stdout).leftBehind).toMatchObject([
    { object: "Image/platform/node-image", remedy: "label-for-move" },
  ]);
  expect(await checkMove("logistics")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Choose one with --from"),
  });
  expect(await checkMove("absent")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no Cluster in the namespace"),
  });
});

test("serve goes on when nothing reads its log any more", async () => {
  const refloat = await startRefloat(["--demo"]);
  onTestFinished(async () => void (await refloat.stop("SIGKILL")));
  refloat.closeLog();
  const { run } = remediesAt(refloat.url, "eu-west");
  for (const id of ["one", "two", "three"])
    expect((await run({ id, object: "", acknowledgements: [] })).status).toBe(404);
  expect(await refloat.stop()).toBe(0);
}, 30_000);

test("serve loads React's production build", async () => {
  const printModules = `
    import { createRequire } from "node:module";
    const { cache } = createRequire(process.argv[1]);
    process.on("exit", () => console.error(Object.keys(cache).filter((file) => cache[file].loaded).join()));`;
  const nodeFlags = ["--import", `data:text/javascript,${encodeURIComponent(printModules)}`];
  const refloat = await startRefloat(["--demo"], { nodeFlags });
  await refloat.stop();
  expect(refloat.log()).toContain("react-dom-server.node.production.js");
  expect(refloat.log()).not.toContain(".development.js");
});
