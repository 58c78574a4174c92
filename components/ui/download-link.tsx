import { queryString } from "@/components/live/api";
import type { Reads } from "@/server/features/operations";
import { withBasePath } from "./base-path";

interface Props<Path extends keyof Reads> {
  path: Path;
  query: Reads[Path]["input"];
  children: string;
}

export function DownloadLink<Path extends keyof Reads>({ path, query, children }: Props<Path>) {
  const href = withBasePath(`${path}?${queryString(query)}`);
  return (
    <a download href={href} className="control content-center font-medium whitespace-nowrap hover:bg-raised">
      {children}
    </a>
  );
}
