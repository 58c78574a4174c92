const MAX_LENGTH = 2000;

/** Always absolute, because a path such as "//example.com" can come out of one that looked harmless. */
export function returnUrl(wanted: string | null, publicUrl: string): string {
  const url = wanted && wanted.length <= MAX_LENGTH ? URL.parse(wanted, publicUrl) : null;
  // Under a base path, the front page has no slash before its query.
  const isUnder = (path: string) => url?.href.startsWith(publicUrl + path);
  return url && (isUnder("/") || isUnder("?")) && !isUnder("/auth/") ? url.href : new URL(publicUrl).href;
}
