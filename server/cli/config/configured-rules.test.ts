import { expect, test } from "vitest";
import { scratchConfig } from "@/e2e/harness/config-file";
import { rulesOf } from "./configured-rules";

const { load } = scratchConfig();

const RULE = `customRules:
  - id: custom-backup
    match:
      group: velero.io
      kind: Backup
      condition: { type: Ready, status: False }
      field:
        path: status.phase
        value: Failed
    summary: A backup failed
    advice: Run it again.
    runbook: https://wiki.example.com/backup
`;

test("a rule has defaults, and takes one value or a list", async () => {
  expect((await load(RULE)).customRules).toMatchObject([
    {
      match: { condition: { status: ["False"] }, field: { value: ["Failed"] } },
      ...{ patience: 600_000, severity: "warning", blocking: true },
    },
  ]);
  const listed = await load(RULE.replace("False", '["False", Unknown]'));
  expect(listed.customRules[0].match.condition.status).toEqual(["False", "Unknown"]);
});

test("rules and patience apply to a custom rule too", async () => {
  const config = await load(`${RULE}rules: {custom-backup: {severity: critical}}\npatience: {custom-backup: 1s}`);
  expect(config.patience).toEqual({ "custom-backup": 1000 });
  expect(rulesOf(config).overrides).toEqual({
    "custom-backup": { severity: "critical", runbook: "https://wiki.example.com/backup" },
  });
  const off = rulesOf(await load(`${RULE}rules: {custom-backup: {enabled: off}}`));
  expect(off.rules.map(({ id }) => id)).not.toContain("custom-backup");
});

test("a runbook holds nothing that would end a link", async () => {
  const { rules } = await load('rules: {paused: {runbook: "HTTP://wiki/a b|<c>?d=|e"}}');
  expect(rules.paused.runbook).toBe("http://wiki/a%20b%7C%3Cc%3E?d=%7Ce");
});

test.each([
  ["custom-backup", "paused", 'line 2: customRules[0].id: expected lower-case words that begin with "custom-"'],
  ["velero.io", "velero.io/v1", "line 4: customRules[0].match.group: expected apps or the group of a custom resource"],
  ["velero.io", '""', "line 4: customRules[0].match.group: expected apps or"],
  ["velero.io", "apps", "line 5: customRules[0].match.kind: expected a custom resource, Deployment or"],
  ["Backup", "backups", "line 5: customRules[0].match.kind: expected a kind"],
  ["False", "Flase", "line 6: customRules[0].match.condition.status: expected True, False or Unknown"],
  [/ {6}condition.*Failed\n/s, "", "line 3: customRules[0].match: expected a condition or a field"],
  ["status.phase", "spec.ttl", "line 8: customRules[0].match.field.path: expected a path that begins with status."],
  ["status.phase", "status.items[0]", "line 8: customRules[0].match.field.path: expected names joined by dots"],
  ["status.phase", "status.nodeInfo.osImage", "line 8: customRules[0].match.field.path: Refloat drops this field"],
  ["status.phase", "status.variables.name", "line 8: customRules[0].match.field.path: Refloat drops this field"],
  ["value:", "values:", "line 9: customRules[0].match.field.values: unknown key"],
  [/ {4}advice.*\n/, "", "line 2: customRules[0].advice: expected string, and it is missing"],
  ["https:", "javascript:", "line 12: customRules[0].runbook: expected an http or https URL"],
  ["https://", "", "line 12: customRules[0].runbook: expected an http or https URL"],
  ["https://", "https://ana:secret@", "line 12: customRules[0].runbook: expected an http or https URL without a user"],
  [/$/, "    explains: [paused]", "line 13: customRules[0].explains[0]: "],
  [
    /$/,
    "    explains: [infrastructure-error]\n    explainedBy: [node-unhealthy]",
    "line 13: customRules[0].explains: infrastructure-error does not come after",
  ],
  [/$/, "    remedies: [reconcile-now]", "line 13: customRules[0].remedies: unknown key"],
  [/$/, RULE.replace("customRules:\n", ""), "line 13: customRules[1].id: an earlier rule has this id"],
  [/$/, "rules:\n  pasued: {enabled: false}", "line 14: rules.pasued: unknown key"],
  [
    /$/,
    "rules:\n  custom-gone: {enabled: false}",
    'line 14: rules["custom-gone"]: customRules has no rule with this id',
  ],
  [
    /$/,
    "managementClusters:\n- patience:\n    custom-gone: 1m",
    'line 15: managementClusters[0].patience["custom-gone"]: customRules has no',
  ],
  [/$/, "rules:\n  unreadable:\n    enabled: false", "line 15: rules.unreadable.enabled: cannot be false"],
  [/$/, "rules:\n  unreadable:\n    severity: info", "line 15: rules.unreadable.severity: cannot be info"],
  [/^/, "\ufeff# ours\r\n---\r\n\r\nprot: 1\r\n", "line 4: prot: unknown key"],
  [/^/, "---\n---\nprot: 1\n", "line 3: prot: unknown key"],
])("%s written as %j is refused with its line", async (right, wrong, message) => {
  await expect(load(RULE.replace(right, wrong))).rejects.toThrow(`refloat.yaml, ${message}`);
});
