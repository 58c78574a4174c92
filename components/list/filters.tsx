import type { ReactNode } from "react";
import { useFleet, useShortName } from "@/components/fleet/fleet-context";
import { Input, Select, type Controlled } from "@/components/ui/fields";
import { TextLink } from "@/components/ui/link";
import { LONGEST_SEARCH } from "./define-list";
import { LabelFilter } from "./label-filter";
import type { ListState, UrlField } from "./use-list";

/** A control for each of the common filters that the list has. `children` are the controls for its own. */
export function Filters({ list, children }: { list: ListState; children?: ReactNode }) {
  const { managementCluster, labelSelector, cluster } = list.fields;
  return (
    <>
      {managementCluster && <ManagementClusterSelect {...managementCluster} />}
      {children}
      {labelSelector && <LabelFilter {...labelSelector} />}
      {cluster?.value && (
        <p className="wrap-anywhere">
          Only {cluster.value} · <TextLink {...cluster.linkTo("")}>All clusters</TextLink>
        </p>
      )}
    </>
  );
}

export function ClearFilters({ list: { clearLink } }: { list: ListState }) {
  if (!clearLink) return null;
  return <TextLink {...clearLink}>Clear the filters</TextLink>;
}

export function SearchField({ label, hint, name, value, onChange }: Controlled & { label: string; hint?: string }) {
  return (
    <Input
      type="search"
      name={name}
      aria-label={label}
      placeholder={hint}
      maxLength={LONGEST_SEARCH}
      autoComplete="off"
      spellCheck={false}
      value={value}
      onChange={onChange}
      className="w-full sm:w-76"
    />
  );
}

export function ManagementClusterSelect(field: Controlled) {
  return (
    <Select
      {...field}
      label="Management cluster"
      all="All management clusters"
      options={useFleet().managementClusters.map(({ name }) => name)}
      wordOf={useShortName()}
      className="w-full sm:w-56"
    />
  );
}

interface ChipsProps<Value extends string> {
  label: string;
  field: Pick<UrlField, "value" | "linkTo">;
  values: readonly Value[];
  wordOf: (value: Value) => string;
  /** How many rows each value would show. */
  counts?: Record<Value, number>;
}

/** A filter with a few values, as a row of links. */
export function Chips<Value extends string>({ label, field, values, wordOf, counts }: ChipsProps<Value>) {
  const total = counts && values.reduce((sum, value) => sum + counts[value], 0);
  return (
    <div role="group" aria-label={label} className="flex flex-wrap gap-1">
      <Chip field={field} value="" amount={total}>
        All
      </Chip>
      {values.map((value) => (
        <Chip key={value} field={field} value={value} amount={counts?.[value]}>
          {wordOf(value)}
        </Chip>
      ))}
    </div>
  );
}

interface ChipProps extends Pick<ChipsProps<string>, "field"> {
  value: string;
  amount?: number;
  children: string;
}

export function Chip({ field, value, amount, children }: ChipProps) {
  return (
    <a {...field.linkTo(value)} aria-current={value === field.value ? "true" : undefined} className="chip">
      {children}
      {amount !== undefined && <span className="text-xs tabular-nums"> {amount}</span>}
    </a>
  );
}
