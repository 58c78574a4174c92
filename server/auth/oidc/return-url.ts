const MAX_LENGTH = 2000;
/** Some providers limit the length of a state. */
const MAX_LENGTH_IN_STATE = 350;

/** Always absolute, because a path such as "//example.com" can come out of one that looked harmless. */
export function returnUrl(wanted: string | null, publicUrl: string): string {
  const url = wanted && wanted.length <= MAX_LENGTH ? URL.parse(wanted, publicUrl) : null;
  // Next's router adds this to the request for a page that a link leads to.
  if (url?.searchParams.has("_rsc")) url.searchParams.delete("_rsc");
  // Under a base path, the front page has no slash before its query or its anchor.
  const isUnder = (path: string) => url?.href.startsWith(publicUrl + path);
  return url && ["/", "?", "#"].some(isUnder) && !isUnder("/auth/") ? url.href : new URL(publicUrl).href;
}

/** The provider hands the state back, so an attempt that has expired meanwhile can still be retried for its page. */
export function stateWithReturnUrl(random: string, url: string): string {
  const path = url.slice(new URL(url).origin.length);
  return path.length > MAX_LENGTH_IN_STATE ? random : `${random}.${Buffer.from(path).toString("base64url")}`;
}

export const returnUrlOfState = (state: string | null, publicUrl: string): string =>
  returnUrl(Buffer.from(state?.split(".")[1] ?? "", "base64url").toString(), publicUrl);
