import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join, sep } from "node:path";

/** To install from git, npm builds a clone in its cache, and packs that. */
function isTemporaryClone() {
  const cache = process.env.npm_config_cache;
  return cache !== undefined && existsSync(cache) && process.cwd().startsWith(realpathSync(cache) + sep);
}

/**
 * For `npm install -g git+…`, npm prepares its temporary clone with a second npm. That one inherits -g, and
 * replaces the folder that is being installed with a link to the clone, which is then deleted:
 * https://github.com/npm/cli/issues/6984. This puts the empty folder back.
 *
 * It relies on `bundleDependencies` in package.json. With any entry there, npm unpacks a package before its
 * dependencies. Otherwise it would be unpacking them into that folder, and through the link, meanwhile.
 */
export function undoLinkToClone() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  if (!prefix || !name || !isTemporaryClone()) return;
  const folder = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!existsSync(folder) || !lstatSync(folder).isSymbolicLink() || realpathSync(folder) !== process.cwd()) return;
  unlinkSync(folder);
  mkdirSync(folder);
}
