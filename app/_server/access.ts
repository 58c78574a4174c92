// The only way from a page or a route to the server. Each uses one of these wrappers, which decides who gets in:
//   page, route                  someone with a binding, who gets services narrowed to their scope
//   signedInPage, signedInRoute  anyone signed in, who gets only their own identity
//   statusRoute                  anyone signed in, or anyone at all if `auth.public` lists the status page
//   openPage, openRoute          anyone; fleet data only as `page` and `route` would give it
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { withBasePath } from "@/components/ui/base-path";
import type { WhoAmI } from "@/lib/api/identity";
import { refusal, SESSION_PROBLEMS, type SessionProblem } from "@/lib/api/problem";
import type { SignInFlow, Visit } from "@/server/auth/authenticator";
import type { Caller } from "@/server/auth/caller";
import type { PublicFeature } from "@/server/auth/settings";
import type { CallerServices } from "@/server/http/caller-services";
import type { QueryApi } from "@/server/http/query-api";
import type { OpenServices } from "@/server/http/services";
import type { ViewRequest } from "@/server/queries";
import type { StatusSite } from "@/server/status/status-site";
import { assertExpectedUser } from "./expected-user";
import { serveMethods, type Handlers } from "./methods";
import { arrive, type Arrival } from "./visit";

/** What the caller may reach. */
export interface Access extends CallerServices {
  me: WhoAmI;
  queryApi: QueryApi;
  readRuleReference: () => Promise<string>;
  serveMcp: (request: Request, body: unknown) => Promise<Response>;
  /** `gone` fires when the client leaves. */
  streamViews: (requests: readonly ViewRequest[], gone: AbortSignal) => ReadableStream<Uint8Array>;
}

/** What anyone may reach. */
export interface OpenAccess extends OpenServices {
  me?: WhoAmI;
  sessionProblem?: SessionProblem;
  visit: Visit;
  /** Absent unless Refloat signs people in itself. */
  signIn?: SignInFlow;
  /** Absent without a binding. */
  access?: Access;
}

function accessOf({ services, visit }: Arrival, caller: Caller): Access {
  const { servicesFor, queryApi, readRuleReference, streams, guardStream } = services;
  const scoped = servicesFor(caller);
  return {
    ...scoped,
    me: caller.profile,
    queryApi,
    readRuleReference,
    serveMcp: (request, body) => services.serveMcp(scoped, request, body),
    streamViews: (requests, gone) =>
      guardStream(caller, visit, gone, (ending) => streams.open(scoped.fleet, requests, ending)),
  };
}

function openAccessOf(arrival: Arrival): OpenAccess {
  const { services, visit, caller, sessionProblem } = arrival;
  const access = caller && !caller.scope.isEmpty ? accessOf(arrival, caller) : undefined;
  return { ...services.open, me: caller?.profile, sessionProblem, visit, signIn: services.authenticator.flow, access };
}

function notSignedIn({ refusal: own, sessionProblem }: Arrival): Error {
  if (own) return own;
  if (!sessionProblem) return refusal(401, "Not signed in", "Sign in first, or send a bearer token.");
  const detail =
    sessionProblem === "unconfirmed"
      ? "Refloat cannot confirm your session with the identity provider."
      : "Sign in again.";
  return refusal(401, SESSION_PROBLEMS[sessionProblem], detail);
}

const signInPath = ({ url }: Arrival): string => `/sign-in?returnTo=${encodeURIComponent(url)}`;

const mayUse = (feature: PublicFeature, { services, caller }: Arrival): boolean =>
  caller !== undefined || services.publicFeatures.includes(feature);

type Render<Given, Props> = (given: Given, props: Props) => ReactNode | Promise<ReactNode>;

const renderWith =
  <Given, Props>(admit: (arrival: Arrival) => Given, render: Render<Given, Props>) =>
  async (props: Props): Promise<ReactNode> =>
    render(admit(await arrive()), props);

export const page = <Props>(render: Render<Access, Props>) =>
  renderWith(
    (arrival) => openAccessOf(arrival).access ?? redirect(arrival.caller ? "/whoami" : signInPath(arrival)),
    render,
  );

export const route = (handlers: Handlers<Access>) =>
  serveMethods((arrival) => {
    assertExpectedUser(arrival);
    const { me, access } = openAccessOf(arrival);
    if (access) return access;
    throw me
      ? refusal(403, "No access", `No binding names ${arrival.caller?.user}, or any of their groups.`)
      : notSignedIn(arrival);
  }, handlers);

export const signedInPage = <Props>(render: Render<WhoAmI, Props>) =>
  renderWith((arrival) => arrival.caller?.profile ?? redirect(signInPath(arrival)), render);

export const signedInRoute = (handlers: Handlers<WhoAmI>) =>
  serveMethods((arrival) => {
    if (arrival.caller) return arrival.caller.profile;
    throw notSignedIn(arrival);
  }, handlers);

const isNavigation = ({ visit }: Arrival): boolean => visit.headers.get("sec-fetch-mode") === "navigate";

/** The handler is given the status page's own documents, and nothing else. */
export const statusRoute = (respond: (site: StatusSite, request: Request) => Response) =>
  serveMethods(
    (arrival) => {
      if (mayUse("status", arrival) || isNavigation(arrival)) return arrival;
      throw notSignedIn(arrival);
    },
    {
      GET: (arrival, request) =>
        mayUse("status", arrival)
          ? respond(arrival.services.status, request)
          : new Response(null, { status: 307, headers: { location: withBasePath(signInPath(arrival)) } }),
    },
  );

export const openPage = <Props>(render: Render<OpenAccess, Props>) => renderWith(openAccessOf, render);

export const openRoute = (handlers: Handlers<OpenAccess>) => serveMethods(openAccessOf, handlers);
