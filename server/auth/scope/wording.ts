// What stands in for words that tell of something outside the scope. These name nothing.

export const WITHHELD = "The details lie outside your scope";

export const OUTSIDE_SUMMARY = "The cause lies outside your scope";

export const OUTSIDE_ADVICE =
  "Part of the cause lies outside your scope. Before you change anything, ask someone who can see all of it.";

/** The rules whose findings on a Cluster may be worded from its twin. */
export const TWIN_SUMMARIES: Record<string, string | undefined> = {
  "move-interrupted": "A move of this cluster stopped, and left it paused",
  "managed-twice": "Another management cluster also reconciles this cluster",
  paused: "The cluster is paused, so nothing in it is repaired or changed",
};

const SUMMARIES: Record<string, string | undefined> = {
  ...TWIN_SUMMARIES,
  "provider-down": "A provider is down, so the status of its clusters is frozen",
  "webhook-down": "A provider's webhook is down, so the status of its clusters is frozen",
  "duplicate-controllers": "A provider runs twice, and the two race each other",
  unreadable: "The management cluster cannot be read in full",
  "admission-denied": "An admission policy denies what Cluster API needs to create",
  "topology-blocked": "The cluster's topology cannot be applied",
  "missing-reference": "An object that the cluster needs does not exist",
  "move-leaves-behind": "A move would leave something behind, without an error",
};

export const summaryOfRule = (rule: string): string => SUMMARIES[rule] ?? OUTSIDE_SUMMARY;
