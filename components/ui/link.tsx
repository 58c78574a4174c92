import NextLink from "next/link";
import type { ComponentProps } from "react";

/** Never prefetches: each page is rendered for its request, and a list holds many links. */
export function Link(props: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} {...props} />;
}
