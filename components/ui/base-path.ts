/** For a path that goes to the browser as it is. `Link`, the router and `redirect` add the base path themselves. */
export const withBasePath = (path: string): string => (process.env.REFLOAT_BASE_PATH ?? "") + path;
