import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot, webRoot } from "./package-root";

function builtBasePath(): string {
  const build = join(webRoot(), ".next");
  if (!existsSync(join(build, "BUILD_ID")))
    throw new Error(`The pages are not built. Run "npm run build" in ${packageRoot()}.`);
  return (JSON.parse(readFileSync(join(build, "routes-manifest.json"), "utf8")) as { basePath: string }).basePath;
}

/** The path that the console is served under, such as "/refloat", or "". The build fixes it, so settings must agree. */
export function findBasePath({ dev, publicUrl }: { dev: boolean; publicUrl: string | undefined }): string {
  const fromEnvironment = process.env.REFLOAT_BASE_PATH;
  const basePath = dev ? (fromEnvironment ?? "") : builtBasePath();
  const wanted = {
    REFLOAT_BASE_PATH: fromEnvironment,
    publicUrl: publicUrl?.slice(new URL(publicUrl).origin.length),
  };
  for (const [setting, path = basePath] of Object.entries(wanted)) {
    if (path === basePath) continue;
    throw new Error(
      `${setting} has the path ${path || "/"}, but the pages are built for ${basePath || "/"}. ` +
        `Change it, or build again with REFLOAT_BASE_PATH="${path}".`,
    );
  }
  return basePath;
}
