import { count, listNames } from "@/lib/api/words";
import type { Edit, GroupChurn, Lifetime } from "@/lib/capi/model/churn";
import type { MachineGroup } from "@/lib/capi/model/machine-group";
import { earliest, latest, minutes, seconds, timestamp } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, type Citation, type Detection } from "./rule";

/** A Machine that has been ready for this long is a result. */
const RESULT = minutes(5);
/** In an endless rollout each Machine serves until its turn comes again. */
const ROLLOUT_ROUND = minutes(30);
/** One rollout, or a few corrections by hand, are fewer than this. */
const ROUNDS = 4;
/** A field that one manager turns back faster than this is not following any demand. */
const QUICK_FLIP = minutes(10);

/** Refloat may see an edit a little after the deletion that it caused. */
const EDIT_LAG = seconds(5);

type Ended = Lifetime & { deletedAt: number };

interface Fight {
  field: string;
  edits: Edit[];
}

/** A field whose last edits undo each other. One autoscaler that grows and shrinks a group does not fight. */
function fightOver(field: string, all: Edit[]): Fight[] {
  const quickly = (a: Edit, b: Edit) => (b.at ?? 0) - (a.at ?? 0) < QUICK_FLIP && !/autoscaler/.test(b.manager ?? "");
  const undoes = (edit: Edit, index: number) => {
    const [first, second, previous] = [all[index - 3], all[index - 2], all[index - 1]];
    if (!second || !previous) return false;
    // One side always restores its value. The other may ask for a new one each time.
    const goesBack = edit.value === second.value || previous.value === first?.value;
    return edit.manager === previous.manager ? edit.value === second.value && quickly(previous, edit) : goesBack;
  };
  const calm = all.findLastIndex((edit, index) => !undoes(edit, index));
  const edits = all.slice(Math.max(0, calm));
  return edits.length >= ROUNDS ? [{ field, edits }] : [];
}

function wasInVain({ createdAt, deletedAt, readyAt, cause }: Ended): boolean {
  if (cause === "outdated") return deletedAt - createdAt < ROLLOUT_ROUND;
  // An autoscaler gives up on a Machine that never comes up, and asks for another.
  if (cause === "scaled-down") return readyAt === undefined && deletedAt - createdAt >= RESULT;
  return !cause && deletedAt - (readyAt ?? deletedAt) < RESULT;
}

/** The Machines that were destroyed in vain, and the time at which each round of that ended. */
function wasteIn({ machines }: GroupChurn, [fight]: Fight[]): { wasted: Ended[]; ends: number[] } {
  const ended = machines.filter((life): life is Ended => life.deletedAt !== undefined);
  if (fight) {
    // Each edit that has cost a Machine is a round, however old that Machine was.
    const editBefore = ({ deletedAt }: Ended) =>
      fight.edits.findLast(({ at = Infinity }) => at <= deletedAt + EDIT_LAG);
    const wasted = ended.filter(editBefore);
    return { wasted, ends: [...new Map(wasted.map((life) => [editBefore(life), life.deletedAt])).values()] };
  }
  const lasted = latest(ended.map((life) => (wasInVain(life) ? undefined : life.createdAt))) ?? -Infinity;
  const wasted = ended.filter(({ createdAt }) => createdAt > lasted);
  const ends: number[] = [];
  // Machines that lived side by side are one round.
  for (const { createdAt, deletedAt } of wasted) if (createdAt >= (ends.at(-1) ?? 0)) ends.push(deletedAt);
  return { wasted, ends };
}

const managersOf = ({ edits }: Fight): string[] => [...new Set(edits.flatMap(({ manager }) => manager ?? []))].sort();

function citeFight(group: MachineGroup, { field, edits }: Fight): Citation {
  const last = edits.slice(-2).map(({ manager = "someone", value }) => `${manager} set ${value}`);
  return cite(group, `Its ${field} changed ${count(edits.length, "time")}. Most recently ${last.join(", then ")}`);
}

function wordingOf(group: MachineGroup, [fight]: Fight[], wasted: Ended[]): Pick<Detection, "summary" | "advice"> {
  const summary = `${group.name} keeps making and destroying Machines`;
  if (fight) {
    const managers = managersOf(fight);
    const who =
      managers.length > 1 ? `${listNames(managers)} fight over` : `${managers[0] ?? "something"} keeps flipping`;
    return {
      summary: `${summary}: ${who} its ${fight.field}`,
      advice:
        fight.field === "spec.replicas"
          ? "Let one of them own the field. Where an autoscaler sets the size, take replicas out of the manifest or the topology."
          : "Let one of them own the field, or give both the same value.",
    };
  }
  if (wasted.some(({ cause }) => cause === "outdated"))
    return {
      summary: `${summary}: each new one is soon outdated`,
      advice:
        "Find what keeps changing its templates, or a field that a webhook or provider rewrites on each new Machine.",
    };
  if (wasted.every(({ readyAt }) => readyAt === undefined))
    return {
      summary: `${summary}, and none of them becomes ready`,
      advice:
        "Something gives up on each new Machine, such as an autoscaler or a health check. Find out where the next one stops.",
    };
  return {
    summary,
    advice:
      "Its spec does not ask for this. Find what deletes the Machines: a health check's Events, or the API server's audit log, will say.",
  };
}

function detectOnGroup(group: MachineGroup, churn: GroupChurn | undefined): Detection[] {
  if (!churn || group.isDeleting || churn.machines.length < ROUNDS) return [];
  const fights = Object.entries(churn.edits).flatMap(([field, edits]) => fightOver(field, edits));
  const { wasted, ends } = wasteIn(churn, fights);
  if (ends.length < ROUNDS) return [];
  const [since = 0] = ends;
  // Replacing Machines one by one, for ever, is as wrong as replacing them together. Losing a few of many is not.
  const isOwnDoing = fights.length > 0 || wasted.some(({ cause }) => cause === "outdated");
  const survivors = churn.machines.filter(({ createdAt, deletedAt }) => createdAt > since && !deletedAt);
  const provenAt = isOwnDoing ? undefined : earliest(survivors.map(({ readyAt }) => readyAt && readyAt + RESULT));
  const longestRound = Math.max(...ends.map((end, index) => end - (ends[index - 1] ?? end)));
  const lastAt = wasted.at(-1)?.deletedAt ?? 0;
  return [
    {
      ...wordingOf(group, fights, wasted),
      object: group,
      since,
      occurrences: ends.length,
      until: earliest([lastAt + 1.5 * longestRound, provenAt]),
      evidence: [
        ...fights.map((fight) => citeFight(group, fight)),
        cite(
          group,
          `Made and destroyed ${count(wasted.length, "Machine")} in ${ends.length} rounds, the last at ${timestamp(lastAt)}`,
        ),
        ...citeConditions(group, group.rolloutConditions),
      ],
      blocks: [group],
    },
  ];
}

export const notConverging = defineRule({
  id: "not-converging",
  scope: "cluster",
  category: "loop",
  explains: ["generic"],
  patience: minutes(20),
  detect: (cluster) =>
    cluster.isDeleting ? [] : cluster.groups.flatMap((group) => detectOnGroup(group, cluster.churn[group.key])),
});
