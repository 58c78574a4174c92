// A wave, as its route and its page give it.
import { parseAccepted } from "@/lib/api/checks";
import { clusterKey } from "@/lib/api/cluster-id";
import type { Paging } from "@/lib/api/filters";
import type { ClusterReadiness, WaveFilter, WaveResult } from "@/lib/api/rollouts";
import { NEEDS_ATTENTION, WAVE_STATES, type WaveState } from "@/lib/api/vocabulary";
import { withV } from "@/lib/capi/versions";
import { median } from "@/lib/kube/time";
import { countBy, page } from "@/lib/lists/paging";
import { withLinks } from "@/lib/upgrades/checks/links";
import { ACCEPTABLE_CHECKS, blindSpotsOf, describeReadiness, type Judged } from "@/lib/upgrades/readiness";
import type { UpgradeContext } from "@/lib/upgrades/upgrades";
import {
  askedVersions,
  describeMember,
  isAtRest,
  judgeWave,
  otherRollouts,
  splitWave,
  type WaveMember,
} from "@/lib/upgrades/wave";
import { machinesOf } from "@/lib/upgrades/wave-groups";
import { BEING_READ } from "@/lib/workloads/inspection";
import { WITHHELD } from "@/server/auth/scope/scope-filter";
import { withChanges } from "@/server/features/history/scope";
import { select, unreadIn, type FleetState } from "@/server/features/query";

export const contextOf = ({ diagnosis, records, timeIn }: FleetState): UpgradeContext => ({
  diagnosis,
  history: records.upgradeHistory,
  timeIn,
});

/** Each sentence that names an object outside the caller's scope is withheld. */
export function readinessInScope({ diagnosis, scope }: FleetState, judged: Judged): ClusterReadiness {
  const { summary } = judged;
  const readiness = describeReadiness(judged, ({ detail, object }) =>
    object === undefined || scope.seesObject(summary.managementCluster, object) ? detail : WITHHELD,
  );
  return { ...readiness, checks: withLinks(diagnosis, summary, readiness.checks) };
}

/** The default goes by every cluster in scope, or a wave that has not begun would count as done. */
function chooseWave(fleet: FleetState, filter: WaveFilter) {
  const to = filter.to === undefined ? askedVersions(fleet.diagnosis.clusters())[0] : withV(filter.to);
  return { to, ...splitWave(contextOf(fleet), select(fleet, filter), to) };
}

/** Only the clusters that have yet to be upgraded are looked into. */
export const readWorkloads = (fleet: FleetState, filter: WaveFilter): Promise<void> =>
  fleet.inspections.whenFresh(chooseWave(fleet, filter).waiting);

function judge(fleet: FleetState, filter: WaveFilter) {
  const accepted = parseAccepted(filter.allowUnchecked, ACCEPTABLE_CHECKS);
  const wave = chooseWave(fleet, filter);
  const context = { ...contextOf(fleet), workloads: fleet.inspections.lookupAmong(wave.waiting) };
  const members = judgeWave(context, wave, wave.to, accepted);
  const checked = members.flatMap(({ readiness }) => readiness ?? []);
  const whole = {
    to: wave.to,
    states: countStates(members),
    unread: unreadIn(fleet, filter),
    reading: checked.filter(({ inspection }) => inspection === BEING_READ).length,
    cannotSee: checked.length > 0 ? blindSpotsOf(context, checked) : [],
  };
  return { context, members, whole };
}

const countStates = (members: readonly WaveMember[]) => countBy(members, "state", WAVE_STATES);

function inState(members: readonly WaveMember[], wanted: WaveFilter["state"]): readonly WaveMember[] {
  const states: readonly WaveState[] = wanted === "attention" ? NEEDS_ATTENTION : wanted ? [wanted] : WAVE_STATES;
  return members.filter(({ state }) => states.includes(state));
}

export function waveList(fleet: FleetState, input: WaveFilter & Paging): WaveResult {
  const { context, members, whole } = judge(fleet, input);
  const { rows, ...position } = page(inState(members, input.state), input);
  const clusters = rows.map((member) =>
    describeMember(context, member, whole.to, member.readiness && readinessInScope(fleet, member.readiness)),
  );
  return { ...whole, ...position, clusters };
}

/** Clusters at rest are listed only while the list is shorter than this. */
const SCREENFUL = 12;
const OTHERS_PER_PAGE = 10;
const MOST_VERSIONS = 20;

interface PageInput extends WaveFilter, Paging {
  /** The `clusterKey` of the row that is unfolded. */
  open?: string;
  /** The position among the other rollouts. */
  otherOffset?: number;
}

export function wavePage(fleet: FleetState, input: PageInput) {
  const { diagnosis } = fleet;
  const { context, members, whole } = judge(fleet, input);

  function rowOf(member: WaveMember, to?: string) {
    const readiness = member.readiness && readinessInScope(fleet, member.readiness);
    const { tiles, groups } = machinesOf(diagnosis, member.summary, to);
    const isOpen = clusterKey(member.summary) === input.open;
    const rollouts = isOpen ? member.rollouts.map(withChanges(fleet)) : [];
    const rolling = groups.map((group) => ({ ...group, rollout: rollouts.find((it) => it.object === group.object) }));
    return {
      ...describeMember(context, member, to, readiness),
      tiles,
      /** The cluster cannot be read, so its versions and Machines are the last that were seen. */
      isUnknown: member.summary.state === "unknown",
      details: isOpen ? { groups: rolling, checks: readiness?.checks } : undefined,
    };
  }

  const matching = inState(members, input.state);
  const listed = input.state ? matching.length : Math.max(SCREENFUL, matching.findLastIndex((it) => !isAtRest(it)) + 1);
  const { rows, ...position } = page(matching.slice(0, listed), input);
  const others = inState(otherRollouts(diagnosis, members), input.state);
  const { rows: otherRows, ...otherPosition } = page(others, { limit: OTHERS_PER_PAGE, offset: input.otherOffset });
  const durations = inState(members, "done").flatMap(({ upgrade }) => {
    const { startedAt, ended } = upgrade?.record ?? {};
    return ended && startedAt !== undefined ? ended.at - startedAt : [];
  });
  return {
    ...whole,
    ...position,
    rows: rows.map((member) => rowOf(member, whole.to)),
    /** How many in each state are at rest, and left out. */
    folded: countStates(matching.slice(listed)),
    /** The median duration of the upgrades that are done and on record, in milliseconds. */
    medianDuration: median(durations),
    versions: askedVersions(diagnosis.clusters()).slice(0, MOST_VERSIONS),
    others: {
      ...otherPosition,
      size: OTHERS_PER_PAGE,
      rows: otherRows.map((member) => rowOf(member)),
      states: countStates(others),
      keepTheirVersion: others.every(({ rollouts }) => rollouts.every(({ from }) => from.length === 0)),
    },
  };
}
