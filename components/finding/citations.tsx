import { shortObject } from "@/components/ui/object-name";
import type { LinkProps } from "@/components/ui/use-url-state";
import type { Evidence } from "@/lib/api/findings";

/** Where an object can be opened on this page, if it can. */
export type LinkToObject = (object: string) => LinkProps | undefined;

/** Each object once, with all that is said about it. */
export function Citations({ citations, linkToObject }: { citations: Evidence[]; linkToObject?: LinkToObject }) {
  const objects = [...new Set(citations.map(({ object }) => object))];
  return (
    <dl className="space-y-2">
      {objects.map((object) => {
        const link = linkToObject?.(object);
        const name = shortObject(object);
        return (
          <div key={object}>
            <dt title={object} className="font-mono text-xs">
              {link ? (
                <a {...link} className="text-link">
                  {name}
                </a>
              ) : (
                name
              )}
            </dt>
            {citations
              .filter((citation) => citation.object === object)
              .map(({ detail }, index) => (
                <dd key={index} className="border-l-2 border-line pt-0.5 pl-2.5 whitespace-pre-line">
                  {detail}
                </dd>
              ))}
          </div>
        );
      })}
    </dl>
  );
}
