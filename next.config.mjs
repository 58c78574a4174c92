const basePath = process.env.REFLOAT_BASE_PATH ?? "";
if (!/^(\/[\w-][\w.-]*)*$/.test(basePath)) {
  throw new Error(
    `REFLOAT_BASE_PATH: expected a path such as /refloat or /tools/refloat, with no slash at its end, and got "${basePath}"`,
  );
}

/** @type {import("next").NextConfig} */
const config = {
  basePath,
  env: { REFLOAT_BASE_PATH: basePath },
  // The build takes along the few files of Next that serve pages, so that an install needs none of its compilers.
  output: "standalone",
  // sharp resizes images. Its binary would tie the package to one platform.
  outputFileTracingExcludes: { "*": ["node_modules/sharp/**", "node_modules/@img/**"] },
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` does this. Doing it again would slow every first start.
  typescript: { ignoreBuildErrors: true },
  // There are no images to resize, so the endpoint that would fetch them stays off.
  images: { unoptimized: true },
  poweredByHeader: false,
  devIndicators: false,
  // Next would otherwise write an AGENTS.md into the checkout and look for upgrades.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // A page loads when it is first asked for, so that the start is quicker and unused pages take no memory.
    preloadEntriesOnStart: false,
    // Next would otherwise cache the icon in its build folder, which an image mounts read-only.
    isrFlushToDisk: false,
  },
};

export default config;
