import { request } from "node:http";
import { text } from "node:stream/consumers";

/** A browser without a screen: it keeps cookies, and follows a redirect only when told to. */
export class Visitor {
  readonly cookies = new Map<string, string>();

  constructor(private readonly site: string) {}

  async get(path: string, init: RequestInit = {}): Promise<Response> {
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(new URL(path, this.site), {
      ...init,
      redirect: "manual",
      headers: { cookie, ...init.headers },
    });
    for (const line of response.headers.getSetCookie()) {
      const [, name = "", value = ""] = /^([^=]+)=([^;]*)/.exec(line) ?? [];
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return response;
  }

  post(path: string, body: object = {}, headers = {}): Promise<Response> {
    return this.get(path, {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "content-type": "application/json", ...headers },
    });
  }

  /** Asks with GET, or with POST if there is a body. */
  async json(path: string, body?: object): Promise<unknown> {
    return (await (body ? this.post(path, body) : this.get(path))).json();
  }

  /** Where a URL redirects to. */
  async follow(url: string): Promise<string> {
    const response = await this.get(url);
    const location = response.headers.get("location");
    if (!location) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
    return new URL(location, response.url).href;
  }

  /** Goes as far as the URL by which the provider sends the browser back. */
  async authorize(account: string, returnTo = "/"): Promise<string> {
    const atProvider = await this.follow(`/auth/start?returnTo=${encodeURIComponent(returnTo)}`);
    return this.follow(await this.follow(`${await this.follow(atProvider)}?account=${account}`));
  }

  async signIn(account: string): Promise<this> {
    await this.follow(await this.authorize(account));
    return this;
  }
}

/** Sends the path and the Host header as they are given, which `fetch` would not. */
export const rawGet = (port: number, path: string, headers: Record<string, string> = {}) =>
  new Promise<{ status?: number; body: string }>((resolve, reject) => {
    request({ host: "127.0.0.1", port, path, headers }, (response) => {
      text(response).then((body) => resolve({ status: response.statusCode, body }), reject);
    })
      .on("error", reject)
      .end();
  });
