// Plants faults that nobody chose on running controllers, and judges Refloat's pages. See docs/faults.md.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command, InvalidArgumentError } from "commander";
import { draw, type Trial } from "./draw";
import { connect, object } from "./kube";
import { startWatching } from "./refloat";
import { cleanUp, runTrial } from "./trial";

const KINDS =
  "Cluster DevCluster KubeadmControlPlane MachineDeployment MachineSet Machine DevMachine KubeadmConfig DevMachineTemplate KubeadmConfigTemplate Deployment";

function positive(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("Expected a number above 0.");
  return Number(text);
}

const program = new Command("npm run faults --")
  .requiredOption("--kubeconfig <file>", "a disposable management cluster on loopback, with the in-memory provider")
  .option("--seed <number>", "decides what is drawn", positive, 1)
  .option("--count <number>", "how many trials", positive, 60)
  .option("--parallel <number>", "how many clusters run side by side", positive, 12)
  .option("--factor <number>", "multiplies every patience", positive, 0.1)
  .option("--rule-off <id>", "turns a rule off, to show that the judge can fail");
const { kubeconfig, seed, count, parallel, factor, ruleOff } = program
  .parse()
  .opts<{ kubeconfig: string; ruleOff?: string } & Record<"seed" | "count" | "parallel" | "factor", number>>();

async function prepare() {
  const kube = connect(await readFile(kubeconfig, "utf8"));
  const trials = Array.from({ length: count }, (_, index) =>
    draw(`faults-${seed}-${String(index + 1).padStart(3, "0")}`),
  );
  for (const { name } of trials)
    if (await kube.read(object("Namespace", undefined, name)))
      throw new Error(`The namespace ${name} exists already. Choose another seed.`);
  return { kube, trials, lists: await Promise.all(KINDS.split(" ").map((kind) => kube.watch(kind))) };
}

const { kube, trials, lists } = await prepare().catch((error: Error) => program.error(error.message, { exitCode: 2 }));
const folder = join(".bench", "faults", `seed-${seed}`);
await rm(folder, { recursive: true, force: true });
await mkdir(folder, { recursive: true });
const refloat = await startWatching(kubeconfig, folder, factor, ruleOff);
const tally = { right: 0, wrong: 0, unfinished: 0, stuck: 0 };

async function run(trial: Trial): Promise<void> {
  const { name, activity, rhythm } = trial;
  const objectsNow = () =>
    lists
      .flatMap((list) => list())
      .filter(({ kind, metadata }) => metadata.namespace === name || kind === "Deployment");
  const complain = (what: string) => (error: unknown) => console.log(`${name} ${what}. ${String(error).slice(0, 400)}`);
  const result = await runTrial(kube, refloat, trial, objectsNow).catch(complain("could not run"));
  tally[!result ? "unfinished" : result.wrong.length > 0 ? "wrong" : "right"]++;
  if (result) {
    const { planted, wrong, told, facts } = result;
    tally.stuck += Number(facts.wasStuck);
    const verdict = wrong.length > 0 ? `WRONG: ${wrong.join(", ")}` : "right";
    const title = `${name} ${activity}, ${rhythm} ${planted.join(" and ") || "no fault"}, ${facts.wasStuck ? "stuck" : "converged"}`;
    console.log([`${title}: ${verdict}`, ...told, ...(facts.remedy ? [`Ran ${facts.remedy}`] : [])].join("\n    "));
    if (wrong.length > 0) {
      await writeFile(join(folder, `${name}.json`), JSON.stringify({ seed, ...trial, ...result }, null, 2));
      await refloat.saveRecordingOf(name);
    }
  }
  await cleanUp(kube, name).catch(complain("was not cleaned up"));
}

const queue = trials.filter(({ runsAlone }) => !runsAlone).values();
await Promise.all(
  Array.from({ length: parallel }, async (_, index) => {
    // A dozen creations at once would starve the controllers of a small machine.
    await sleep(index * 12_000);
    for (const trial of queue) await run(trial);
  }),
);
for (const trial of trials.filter(({ runsAlone }) => runsAlone)) await run(trial);
await refloat.stop();
console.log(
  `Seed ${seed}: ${tally.right} right, ${tally.wrong} wrong, ${tally.unfinished} could not run. ${tally.stuck} clusters got stuck. Failures are in ${folder}.`,
);
process.exit(tally.right === count ? 0 : 1);
