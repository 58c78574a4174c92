import { Name } from "@/components/ui/name";
import { useShortName } from "./fleet-context";

interface Props {
  managementCluster: string;
  className?: string;
  /** What lies within it, such as a namespace. */
  children?: string;
}

/** A management cluster on one line, by its short name. The tooltip has the whole name. */
export function Place({ managementCluster, className, children: within }: Props) {
  const short = useShortName()(managementCluster);
  const spell = (name: string) => (within ? `${name} / ${within}` : name);
  return (
    <Name className={className} title={short === managementCluster ? undefined : spell(managementCluster)}>
      {spell(short)}
    </Name>
  );
}
