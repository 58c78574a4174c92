const MAX_LENGTH = 2000;

/** Always absolute, because a path such as "//example.com" can come out of one that looked harmless. */
export function returnUrl(wanted: string | null, publicUrl: string): string {
  const url = wanted && wanted.length <= MAX_LENGTH ? URL.parse(wanted, publicUrl) : null;
  return url?.href.startsWith(`${publicUrl}/`) && !url.pathname.startsWith("/auth/") ? url.href : `${publicUrl}/`;
}
