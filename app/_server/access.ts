// The only way from Next to the server. Each page uses one of these wrappers, which decides who gets in:
//   page          someone with a binding, who may read what lies in their scope
//   signedInPage  anyone signed in, who gets only their own identity
//   openPage      anyone; fleet data only as `page` would give it
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { connection } from "next/server";
import type { SearchParams } from "nuqs/server";
import { cache, type ReactNode } from "react";
import type { WhoAmI } from "@/lib/api/identity";
import type { Access, Gateway, GatewayKey, PageVisit } from "@/server/api/gateway";

function gateway(): Gateway {
  const shared = Reflect.get(globalThis, Symbol.for("refloat.gateway" satisfies GatewayKey)) as Gateway | undefined;
  if (!shared) throw new Error('These pages need Refloat\'s own server. Use "refloat serve" or "npm run dev".');
  return shared;
}

export async function answer(request: Request): Promise<Response> {
  // Tells Next to answer each request, and never at build time.
  await connection();
  return gateway().answer(request);
}

/** A page and its layout share one answer. */
const visit = cache(async (): Promise<PageVisit> => {
  // Reading the headers also tells Next to render for each request, and never at build time.
  const sent = new Headers([...(await headers())]);
  return gateway().visit(sent);
});

export async function requireAccess(): Promise<Access> {
  const { access, me, signInPath } = await visit();
  return access ?? redirect(me ? "/whoami" : signInPath);
}

async function requireSignIn(): Promise<WhoAmI> {
  const { me, signInPath } = await visit();
  return me ?? redirect(signInPath);
}

const wrapperOf =
  <Given>(admit: () => Promise<Given>) =>
  <Props>(render: (given: Given, props: Props) => ReactNode | Promise<ReactNode>) =>
  async (props: Props): Promise<ReactNode> =>
    render(await admit(), props);

export const page = wrapperOf(requireAccess);
export const signedInPage = wrapperOf(requireSignIn);
export const openPage = wrapperOf(visit);

/** What Next gives a page that keeps state in its URL. `Params` are the parameters in the page's path. */
export interface UrlProps<Params = unknown> {
  params: Promise<Params>;
  searchParams: Promise<SearchParams>;
}
