import type { Authenticator, Visit } from "@/server/auth/authenticator";
import type { Impersonate } from "@/server/auth/caller";
import type { AuthSettings } from "@/server/auth/settings";
import type { ControllerLogs } from "@/server/features/findings/controller-logs";
import type { History } from "@/server/features/history/context";
import type { Call, Context } from "@/server/features/operation";
import type { Actions } from "@/server/features/remedies/actions";
import type { MaintenanceKeeper } from "@/server/features/silences/maintenance";
import type { SilenceKeeper } from "@/server/features/silences/silences";
import type { StatusSite } from "@/server/features/status/status-site";
import type { FleetReader } from "./fleet-reader";
import type { StreamGuard } from "./stream-guard";
import type { ViewStreams } from "./view-streams";

/** The running parts of a console, which `serve` hands to the operations. */
export interface Services extends Context {
  authenticator: Authenticator;
  /** Absent without sign-in, and so is `publicUrl`. */
  auth?: AuthSettings;
  publicUrl?: string;
  impersonate: Impersonate;
  actions: Actions;
  silences: SilenceKeeper;
  maintenance: MaintenanceKeeper;
  history: History;
  logs: ControllerLogs;
  status: StatusSite;
  /** True once every source has synced or failed once, and until the console begins to stop. */
  isReady: () => boolean;
}

/** The same, with what the HTTP server adds. */
export interface ServedServices extends Services, Pick<Call, "consoleUrl"> {
  basePath: string;
  rulesPath: string;
  streams: ViewStreams;
  guardStream: StreamGuard;
}

/** All that any operation may ask for. */
export interface FullCall extends ServedServices, Call {
  visit: Visit;
  /** Runs queries for the caller's scope. */
  reader: FleetReader;
}
