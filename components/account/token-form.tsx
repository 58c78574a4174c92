import type { FormEvent } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/fields";
import { Command } from "@/components/ui/text";
import type { TokenRequest, WhoAmI } from "@/lib/api/identity";
import { useTokenChange } from "./token-api";

const DAY_SECONDS = 86_400;
/** A token expires this much before the longest lifetime, in case the browser's clock is ahead of the server's. */
const MARGIN_SECONDS = 300;

function requestOf(form: HTMLFormElement, maxLifetimeSeconds: number): TokenRequest {
  const data = new FormData(form);
  const text = (name: string) => (data.get(name) as string).trim();
  const list = (name: string) =>
    text(name)
      .split(/[\s,]+/)
      .filter(Boolean);
  const seconds = Math.min(Number(text("days")) * DAY_SECONDS, maxLifetimeSeconds - MARGIN_SECONDS);
  return {
    name: text("name"),
    role: text("role") === "operator" ? "operator" : "viewer",
    managementClusters: list("managementClusters"),
    namespaces: list("namespaces"),
    expiresAt: new Date(Date.now() + seconds * 1000).toISOString(),
  };
}

export function TokenForm({ rights, maxLifetimeSeconds }: Pick<WhoAmI, "rights"> & { maxLifetimeSeconds: number }) {
  const { mutate, data: made, reset, error, isPending } = useTokenChange("/api/v1/tokens");
  if (made) {
    return (
      <div role="status" className="panel flex flex-col items-start gap-2 p-4 wrap-anywhere">
        <p>
          <strong className="font-semibold">Copy the token {made.name} now.</strong> Refloat keeps only its hash, and
          cannot show it again. Give it to a command as <code>REFLOAT_TOKEN</code>.
        </p>
        <Command>{made.secret}</Command>
        <Button onClick={reset}>I have copied it</Button>
      </div>
    );
  }

  const mostDays = Math.ceil(maxLifetimeSeconds / DAY_SECONDS);
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    mutate(requestOf(event.currentTarget, maxLifetimeSeconds));
  }
  return (
    <form
      onSubmit={submit}
      className="panel grid grid-cols-1 items-end gap-3 p-4 sm:grid-cols-2 lg:grid-cols-[2fr_1fr_2fr_2fr_1.5fr_auto]"
    >
      <Field label="Name">
        <input
          name="name"
          required
          pattern="[\w.\-]{1,63}"
          title="Letters, digits, dots and dashes"
          autoComplete="off"
          className="control"
        />
      </Field>
      <Field label="Role">
        <select name="role" className="control">
          <option value="viewer">Viewer</option>
          {rights.some(({ role }) => role === "operator") && <option value="operator">Operator</option>}
        </select>
      </Field>
      <Field label="Management clusters">
        <input
          name="managementClusters"
          required
          defaultValue={rights[0]?.managementClusters.join(", ")}
          className="control"
        />
      </Field>
      <Field label="Namespaces">
        <input name="namespaces" required defaultValue={rights[0]?.namespaces.join(", ")} className="control" />
      </Field>
      <Field label={`Days, at most ${mostDays}`}>
        <input
          name="days"
          type="number"
          required
          min={1}
          max={mostDays}
          defaultValue={Math.min(30, mostDays)}
          className="control"
        />
      </Field>
      <Button type="submit" look="primary" disabled={isPending}>
        Make token
      </Button>
      <p className="col-span-full text-xs text-muted">Separate names with commas. In a name, * stands for any text.</p>
      {error && (
        <p role="alert" className="col-span-full wrap-anywhere text-critical">
          {error.message}
        </p>
      )}
    </form>
  );
}
