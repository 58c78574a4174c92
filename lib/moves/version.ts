import { parse, type SemVer } from "semver";

export const parseVersion = (version: string | undefined): SemVer | undefined => parse(version ?? "") ?? undefined;
