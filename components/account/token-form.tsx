import { useState } from "react";
import { useFleet } from "@/components/fleet/fleet-context";
import { useLive } from "@/components/live/live-provider";
import { useWrite } from "@/components/live/use-write";
import { Button, FormError } from "@/components/ui/button";
import { Field, Form, Input } from "@/components/ui/fields";
import { Command } from "@/components/ui/text";
import type { NewToken, Right, WhoAmI } from "@/lib/api/identity";

const DAY_SECONDS = 86_400;
/** A token expires this much before the longest lifetime, in case the page's clock is ahead of the server's. */
const MARGIN_SECONDS = 30;

const namesIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** The places of a right that this person has in that role, without management clusters that are gone. */
function startingPlaces(role: Right["role"], rights: readonly Right[], known: readonly string[]) {
  const usable = rights
    .filter((right) => role === "viewer" || right.role === role)
    .map(({ managementClusters, namespaces }) => ({
      managementClusters: managementClusters.filter((name) => name.includes("*") || known.includes(name)).join(", "),
      namespaces: namespaces.join(", "),
    }));
  return usable.find(({ managementClusters }) => managementClusters) ?? { managementClusters: "", namespaces: "" };
}

function Secret({ token, onDone }: { token: NewToken; onDone: () => void }) {
  const [outcome, setOutcome] = useState("");
  const copy = () =>
    navigator.clipboard.writeText(token.secret).then(
      () => setOutcome("Copied."),
      () => setOutcome("The browser does not let this page copy. Select the token, and copy it yourself."),
    );
  return (
    <div role="status" className="panel flex flex-col items-start gap-2 p-4 wrap-anywhere">
      <p>
        <strong className="font-semibold">Copy the token {token.name} now.</strong> Refloat cannot show it again. Give
        it to a command as <code>REFLOAT_TOKEN</code>.
      </p>
      <Command>{token.secret}</Command>
      <div className="flex flex-wrap items-center gap-2">
        <Button look="primary" onClick={() => void copy()}>
          Copy
        </Button>
        <Button onClick={onDone}>I have saved it</Button>
        {outcome}
      </div>
    </div>
  );
}

export function TokenForm({ rights, maxLifetimeSeconds }: Pick<WhoAmI, "rights"> & { maxLifetimeSeconds: number }) {
  const { write, data: made, reset, error, isPending } = useWrite("/api/v1/tokens", { outdates: "/api/v1/tokens" });
  const { clock } = useLive();
  const known = useFleet().managementClusters.map(({ name }) => name);
  const [role, setRole] = useState<Right["role"]>("viewer");
  // A field follows the role until something is typed into it.
  const [typed, setTyped] = useState({});
  const places = { ...startingPlaces(role, rights, known), ...typed };
  if (made) return <Secret token={made} onDone={reset} />;

  const mostDays = Math.ceil(maxLifetimeSeconds / DAY_SECONDS);
  function submit(form: FormData) {
    const seconds = Math.min(Number(form.get("days")) * DAY_SECONDS, maxLifetimeSeconds - MARGIN_SECONDS);
    const token = {
      name: form.get("name") as string,
      role,
      managementClusters: namesIn(places.managementClusters),
      namespaces: namesIn(places.namespaces),
    };
    void write({ ...token, expiresAt: new Date(clock.now() + seconds * 1000).toISOString() }, [token, seconds]);
  }
  const placeField = (name: keyof typeof places, label: string) => (
    <Field label={label}>
      <Input
        name={name}
        required
        autoCapitalize="off"
        value={places[name]}
        onChange={(text) => setTyped({ ...typed, [name]: text })}
      />
    </Field>
  );
  return (
    <Form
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
        <select
          name="role"
          value={role}
          onChange={({ target }) => setRole(target.value as Right["role"])}
          className="control"
        >
          <option value="viewer">Viewer</option>
          {rights.some(({ role }) => role === "operator") && <option value="operator">Operator</option>}
        </select>
      </Field>
      {placeField("managementClusters", "Management clusters")}
      {placeField("namespaces", "Namespaces")}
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
      <div className="col-span-full empty:hidden">
        <FormError error={error} title="No token was made." />
      </div>
    </Form>
  );
}
