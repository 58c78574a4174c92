export const rulePath = (rule: string): string => `/rules#${rule}`;
