import { useView } from "@/components/live/use-view";
import { Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { useUrlState } from "@/components/ui/use-url-state";
import { FindingList } from "./finding-list";
import { findingRequest, isFiltered, triageUrl } from "./triage-url";

/** The finding in the URL, when it is not among the rows that Triage holds. */
export function LinkedFinding({ id }: { id: string }) {
  const { state: url, linkTo } = useUrlState(triageUrl);
  const { data: finding, error } = useView(findingRequest(id));
  if (finding === undefined) return <Pending what="the finding" error={error} />;
  if (finding) {
    return (
      <Section title={isFiltered(url) ? "The finding that you opened" : "From further down the list"}>
        <FindingList findings={[finding]} total={1} />
      </Section>
    );
  }
  return (
    <div role="status">
      <Notice tone="warning" title="The finding that you opened is not listed now.">
        It may have cleared. It may also be folded under another finding, unreadable just now, or outside what you may
        see, so check its cluster before you take it as fixed.{" "}
        <a {...linkTo({ finding: null })} className="text-link">
          Dismiss
        </a>
      </Notice>
    </div>
  );
}
