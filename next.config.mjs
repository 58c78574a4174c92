/** @type {import("next").NextConfig} */
const config = {
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` does this. Doing it again would slow every first start.
  typescript: { ignoreBuildErrors: true },
  // There are no images to resize, so the endpoint that would fetch them stays off.
  images: { unoptimized: true },
  poweredByHeader: false,
  devIndicators: false,
  // Next would otherwise write an AGENTS.md into the checkout and look for upgrades.
  agentRules: false,
  experimental: { agentUpgrade: false },
};

export default config;
