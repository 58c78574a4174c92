/** A URL may hold any number. */
export const validOffset = (offset: number): number => (Number.isSafeInteger(offset) ? Math.max(offset, 0) : 0);
