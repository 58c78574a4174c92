import { EXPECTED_USER_HEADER } from "@/lib/api/problem";

/** Whom this tab was loaded for. Refloat refuses its requests once someone else is signed in. */
export const pageUser = (): string => document.documentElement.dataset.user ?? "";

export const pageUserHeader = () => ({ [EXPECTED_USER_HEADER]: encodeURIComponent(pageUser()) });
