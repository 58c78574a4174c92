import { useList } from "@/components/list/use-list";
import { TextLink } from "@/components/ui/link";
import { isUnchecked } from "@/lib/api/checks";
import { listNames } from "@/lib/api/words";
import { waveList, type WaveRow } from "./rollouts-url";

/** The page's `--allow-unchecked`. Without a right such as listing Secrets, every waiting cluster would read Not checked. */
export function AcceptedChecks({ rows }: { rows: WaveRow[] }) {
  const { url, linkTo } = useList(waveList);
  const accepted = url.allowUnchecked.split(",").filter(Boolean);
  const unchecked = rows.flatMap(({ isUnknown, checks = [] }) => (isUnknown ? [] : checks.filter(isUnchecked)));
  const offered = [...new Set(unchecked.map(({ id }) => id))];
  if (accepted.length + offered.length === 0) return null;
  return (
    <p className="flex flex-wrap gap-x-4 text-xs text-muted">
      {accepted.length > 0 && (
        <span>
          Accepted without being checked: {listNames(accepted, Infinity)}.{" "}
          <TextLink {...linkTo({ allowUnchecked: null })}>Undo</TextLink>
        </span>
      )}
      {offered.map((id) => (
        <span key={id}>
          The check <code>{id}</code> could not be made.{" "}
          <TextLink {...linkTo({ allowUnchecked: [...accepted, id].join() })}>Accept that</TextLink>
        </span>
      ))}
    </p>
  );
}
