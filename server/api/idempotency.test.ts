import { randomUUID } from "node:crypto";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { refusal } from "@/lib/api/problem";
import { hours } from "@/lib/kube/time";
import { problemResponse } from "@/server/features/responses";
import { openStore } from "@/server/store/store";
import { Table } from "@/server/store/table";
import { writeOnce } from "./idempotency";

let store, key, writes;
beforeEach(async () => void ([store, key, writes] = [await openStore(), randomUUID(), 0]));
afterEach(() => (vi.useRealTimers(), store.close()));

const makeSecret = async () => Response.json({ secret: `refloat_secret${++writes}` });

function send({
  write = makeSecret,
  name = "ana",
  scope = "all",
  asked = "a",
  headers = { "Idempotency-Key": key },
} = {}) {
  return writeOnce(
    { store, caller: { name, scope: { key: scope } }, request: new Request("http://localhost", { headers }) },
    asked,
    write,
  );
}
const secretOf = async (options?) => (await (await send(options)).json()).secret;

test("a repeat gets the first answer, which the database does not hold in the clear", async () => {
  expect([await secretOf(), await secretOf()]).toEqual(["refloat_secret1", "refloat_secret1"]);
  class Direct extends Table {
    all = () => this.db.selectFrom("replies").selectAll().execute();
  }
  const [row] = await store.table(Direct).all();
  const decoded = row.sealed.split(".").map((part) => Buffer.from(part, "base64url").toString());
  expect(JSON.stringify([row, decoded])).not.toMatch(new RegExp(`refloat_secret|${key}`));
});

test("no key, another caller and another day each write anew", async () => {
  await send();
  for (const options of [{ headers: {} }, { headers: {} }, { name: "ben" }]) await send(options);
  vi.useFakeTimers({ now: Date.now() + hours(25), toFake: ["Date"] });
  expect(await secretOf()).toBe("refloat_secret5");
});

test("a repeat writes nothing while the first is under way", async () => {
  await send({ write: () => send().catch((error) => Response.json(error.problem)) });
  expect([await (await send()).json(), writes]).toMatchObject([{ status: 409, title: "Not finished" }, 0]);
});

test("a failure that has left a record is answered again, and a plain refusal frees the key", async () => {
  await expect(send({ write: () => Promise.reject(refusal(403, "No", "No")) })).rejects.toThrow("No");
  await send({ write: async () => problemResponse({ status: 504, title: "Outcome unknown", detail: "" }) });
  const { status, headers } = await send();
  expect([status, headers.get("content-type"), writes]).toEqual([504, "application/problem+json", 0]);
});

test("a key that is short, or was used for something else, is refused", async () => {
  await expect(send({ headers: { "Idempotency-Key": "1" } })).rejects.toHaveProperty("problem.status", 400);
  await send();
  await expect(send({ asked: "b" })).rejects.toHaveProperty("problem.status", 422);
  expect(writes).toBe(1);
});

test("an answer is not repeated to someone whose rights have changed", async () => {
  await send();
  await expect(send({ scope: "less" })).rejects.toThrow("other rights");
});
