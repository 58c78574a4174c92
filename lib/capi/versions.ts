const bare = (version: string): string => `${version.replace(/^v/, "")}.`;

/** A managed control plane is asked for "v1.34" and reports "v1.34.0". A version that is not reported differs from none. */
export const differ = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && b !== undefined && !bare(a).startsWith(bare(b)) && !bare(b).startsWith(bare(a));
