import { queryString } from "@/components/live/api";
import { withBasePath } from "./base-path";

interface Props {
  /** Under /api/v1. */
  route: string;
  query: Parameters<typeof queryString>[0];
  children: string;
}

export function DownloadLink({ route, query, children }: Props) {
  const href = withBasePath(`/api/v1/${route}?${queryString(query)}`);
  return (
    <a download href={href} className="control content-center font-medium whitespace-nowrap hover:bg-raised">
      {children}
    </a>
  );
}
