// One trial: make a cluster, start its activity, plant the drawn faults, watch, undo them, and watch again.
import { setTimeout as sleep } from "node:timers/promises";
import { ACTIVITIES, manifestOf } from "./cluster";
import type { Trial } from "./draw";
import { firingIn, judge, standingOf } from "./judge";
import { object, type Kube, type Raw } from "./kube";
import type { Watcher } from "./refloat";

const TICK = 1000;

/** Looks at a cluster once a second, and keeps the times that the judge needs. */
function observe(objectsNow: () => Raw[]) {
  const seen = {
    shouldExist: true,
    shortFor: 0,
    unwellFor: 0,
    startedAt: 0,
    shortAt: 0,
    wellAt: 0,
    movedAt: 0,
    lookedAt: 0,
  };
  const known = new Set<string>();
  const restart = () => {
    const now = Date.now();
    Object.assign(seen, {
      shortFor: 0,
      unwellFor: 0,
      startedAt: now,
      shortAt: now,
      wellAt: now,
      movedAt: now,
      lookedAt: now,
    });
    known.clear();
  };
  function look() {
    const [standing, now] = [standingOf(objectsNow(), seen.shouldExist), Date.now()];
    const isShort = standing.shortfalls.length > 0;
    seen[isShort ? "shortAt" : "wellAt"] = now;
    if (isShort) seen.shortFor += now - seen.lookedAt;
    if (isShort || standing.isImpaired) seen.unwellFor = now - seen.startedAt;
    // Slow work keeps reaching counts that it has not had before. A loop only repeats them.
    if (known.size < known.add(standing.shortfalls.join()).size) seen.movedAt = now;
    seen.lookedAt = now;
    return standing;
  }
  /** False if the cluster has stood still, or gone in circles, for `limit` without meeting the condition. */
  async function until(limit: number, isMet: (standing: ReturnType<typeof look>) => Promise<boolean> | boolean) {
    seen.movedAt = Date.now();
    do {
      await sleep(TICK);
      if (await isMet(look())) return true;
    } while (Date.now() - seen.movedAt < limit);
    return false;
  }
  return { seen, restart, look, until };
}

export async function runTrial(kube: Kube, refloat: Watcher, trial: Trial, objectsNow: () => Raw[]) {
  const { name, members, activity, rhythm } = trial;
  const { usualPatience: patience, longestPatience } = refloat;
  const { seen, restart, look, until } = observe(objectsNow);
  const converges = () =>
    until(longestPatience, ({ shortfalls }) => shortfalls.length === 0 && Date.now() - seen.shortAt > 5 * TICK);

  await kube.create(object("Namespace", undefined, name));
  const checkSeconds = trial.hasHealthCheck ? Math.round(patience / 2000) : undefined;
  for (const part of manifestOf({ name, members, checkSeconds })) await kube.create(part);
  restart();
  if (activity === "creation") await sleep(8 * TICK);
  else if (!(await converges())) throw new Error("The cluster did not come up");

  const faults = trial.chooseFaults(objectsNow());
  const undos: (() => Promise<unknown>)[] = [];
  const undo = async () => {
    for (const run of undos.splice(0).reverse()) await run();
  };
  const plant = async () => {
    for (const { operation, target } of faults) undos.push(await operation.plant(kube, target));
  };
  // A stopped provider's webhook would refuse the activity.
  const steps = [plant, () => ACTIVITIES[activity]?.(kube, name)];
  try {
    for (const step of trial.runsAlone ? steps.reverse() : steps) await step();
    seen.shouldExist = activity !== "deletion";
    if (activity !== "creation") restart();

    const plantedAt = Date.now();
    const firstPage = () => refloat.pagesOf(name).find(({ status, at }) => status === "firing" && at > plantedAt);
    let wasCalledHealthy = false;
    await until(longestPatience * (rhythm === "recurring" ? 1.6 : 1.2), async ({ isImpaired }) => {
      const [now, age] = [Date.now(), Date.now() - plantedAt];
      const isOn =
        rhythm === "lasting" || (rhythm === "brief" ? age < patience / 5 : age % (0.65 * patience) < 0.4 * patience);
      if (!isOn) await undo();
      else if (undos.length === 0) await plant();
      if (now - seen.wellAt > patience / 2) wasCalledHealthy ||= (await refloat.stateOf(name)) === "healthy";
      const hasStayedPaged = now - (firstPage()?.at ?? Infinity) > patience * 0.75;
      return hasStayedPaged || now - seen.shortAt > patience * (isImpaired ? 2 : 1);
    });
    const { shortfalls, readyMachines } = look();
    const undoneAt = Date.now();
    const wasStuck = undoneAt - seen.shortAt < patience / 2 && seen.shortFor > (undoneAt - plantedAt) / 3;

    const [offer] = firingIn(refloat.pagesOf(name))[0]?.finding.remedies ?? [];
    const remedy = offer && (await refloat.tryRemedy(offer));
    const isNoWorse =
      !remedy ||
      (await until(patience, (now) => Date.now() - undoneAt > patience / 3 && now.readyMachines >= readyMachines));
    await undo();
    // As an operator would, since a controller may otherwise wait out a back-off of many minutes.
    for (const it of objectsNow().filter(({ kind }) => wasStuck && !/Template$|^Deployment$/.test(kind)))
      await kube
        .patch(it, { metadata: { annotations: { "example.com/retry": String(undoneAt) } } })
        .catch(() => undefined);
    const hasRecovered = await converges();
    if (hasRecovered)
      await until(refloat.resolveAfter + 2 * patience, () => firingIn(refloat.pagesOf(name)).length === 0);
    await sleep(3 * TICK);

    const pages = refloat.pagesOf(name);
    const traces = faults.map(({ operation, target }) => [target.metadata.name, operation.error ?? []].flat());
    const observed = { traces, wasStuck, unwellFor: seen.unwellFor, wasCalledHealthy, undoneAt, hasRecovered, pages };
    const [incidents, harmfulRemedy] = [await refloat.incidentsOf(name), isNoWorse ? undefined : remedy];
    return {
      planted: faults.map(({ id, target }) => `${id} ${target.kind}/${target.metadata.name}`),
      wrong: judge({ ...observed, incidents, harmfulRemedy }, refloat.patienceOf),
      told: pages.map(
        ({ at, status, finding }) =>
          `${Math.round((at - plantedAt) / 1000)} s ${status} ${finding.rule}: ${finding.summary}`,
      ),
      facts: {
        plantedAt: new Date(plantedAt),
        undoneAt: new Date(undoneAt),
        wasStuck,
        shortfalls,
        remedy,
        hasRecovered,
        incidents,
      },
    };
  } finally {
    await undo();
  }
}

export async function cleanUp(kube: Kube, name: string): Promise<void> {
  const cluster = object("Cluster", name, name);
  await kube.delete(cluster);
  for (let tries = 0; tries < 20 && (await kube.read(cluster)); tries++) await sleep(3 * TICK);
  await kube.delete(object("Namespace", undefined, name));
}
