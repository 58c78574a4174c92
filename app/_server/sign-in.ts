import { refusal } from "@/lib/api/problem";
import type { NextStop, SignInFlow } from "@/server/auth/authenticator";
import type { OpenAccess } from "./access";

export function flowOf({ signIn }: OpenAccess): SignInFlow {
  if (!signIn) throw refusal(404, "Not found", "This Refloat does not sign people in itself.");
  return signIn;
}

export const redirectResponse = ({ location, cookies }: NextStop): Response =>
  new Response(null, {
    status: 303,
    headers: [
      ["location", location],
      ["cache-control", "no-store"],
      ...cookies.map((cookie): [string, string] => ["set-cookie", cookie]),
    ],
  });
