// The tests' own way to the API server. It shares no code with the client under test.
import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { KubeObject } from "@/lib/kube/object";

/** Enough of an object to find it. Any whole object will do. */
export interface Target {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
}

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
}

export class AdminError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof AdminError && error.status === status;

const rootOf = (apiVersion: string) => `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`;

export class AdminClient {
  private readonly agent: Agent;
  private readonly resources = new Map<string, Resource[]>();

  constructor(
    readonly url: string,
    ca: Buffer,
    private readonly token: string,
  ) {
    this.agent = new Agent({ ca, keepAlive: true, maxSockets: 16 });
  }

  /** A PATCH is a merge patch unless `contentType` says otherwise. Rejects with an `AdminError`. */
  async request<T = KubeObject>(method: string, path: string, body?: unknown, contentType?: string): Promise<T> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      "content-type": contentType ?? (method === "PATCH" ? "application/merge-patch+json" : "application/json"),
    };
    for (let attempt = 0; ; attempt++) {
      const [status, reply] = await new Promise<[number, string]>((resolve, reject) => {
        request(this.url + path, { method, headers, agent: this.agent }, (response) => {
          text(response).then((reply) => resolve([response.statusCode ?? 0, reply]), reject);
        })
          .on("error", reject)
          .end(body === undefined ? undefined : JSON.stringify(body));
      });
      if (status < 300) return (reply.startsWith("{") ? JSON.parse(reply) : reply) as T;
      // A kind answers 429 for a moment on first use. For an eviction that is the refusal.
      if (status !== 429 || attempt === 50 || path.endsWith("/eviction"))
        throw new AdminError(status, `${method} ${path}: ${status} ${reply}`);
      await sleep(100);
    }
  }

  async get(target: Target): Promise<KubeObject> {
    return this.request("GET", await this.pathOf(target));
  }

  /** In every namespace. */
  async list(apiVersion: string, kind: string): Promise<KubeObject[]> {
    const path = await this.collectionOf(apiVersion, kind);
    const { items } = await this.request<{ items: KubeObject[] }>("GET", path);
    return items.map((item) => ({ ...item, apiVersion, kind }));
  }

  async create(object: KubeObject): Promise<KubeObject> {
    const path = await this.collectionOf(object.apiVersion, object.kind, object.metadata.namespace);
    return this.request("POST", `${path}?fieldValidation=Strict`, object);
  }

  async patch(target: Target, patch: object): Promise<KubeObject> {
    return this.request("PATCH", `${await this.pathOf(target)}?fieldValidation=Strict`, patch);
  }

  /** Merges `status` into the object's status. */
  async patchStatus(target: Target, status: object): Promise<KubeObject> {
    const { name, siblings } = await this.discover(target.apiVersion, target.kind);
    const subresource = siblings.includes(`${name}/status`) ? "/status" : "";
    return this.request("PATCH", `${await this.pathOf(target)}${subresource}?fieldValidation=Strict`, { status });
  }

  async delete(target: Target): Promise<void> {
    await this.request("DELETE", await this.pathOf(target));
  }

  async pathOf({ apiVersion, kind, metadata }: Target): Promise<string> {
    return `${await this.collectionOf(apiVersion, kind, metadata.namespace)}/${metadata.name}`;
  }

  protected closeSockets(): void {
    this.agent.destroy();
  }

  private async collectionOf(apiVersion: string, kind: string, namespace?: string): Promise<string> {
    const { name, namespaced } = await this.discover(apiVersion, kind);
    return `${rootOf(apiVersion)}${namespaced && namespace ? `/namespaces/${namespace}` : ""}/${name}`;
  }

  private async discover(apiVersion: string, kind: string): Promise<Resource & { siblings: string[] }> {
    for (let attempt = 0; attempt < 100; attempt++) {
      const resources = this.resources.get(apiVersion) ?? [];
      const found = resources.find((resource) => resource.kind === kind && !resource.name.includes("/"));
      if (found) return { ...found, siblings: resources.map(({ name }) => name) };
      // Discovery trails a new CRD by a moment.
      if (attempt > 0) await sleep(100);
      try {
        const reply = await this.request<{ resources: Resource[] }>("GET", rootOf(apiVersion));
        this.resources.set(apiVersion, reply.resources);
      } catch (error) {
        if (!hasStatus(error, 404)) throw error;
      }
    }
    throw new Error(`${apiVersion} ${kind} is not served: install its CRD first`);
  }
}
