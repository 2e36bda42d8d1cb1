import type { JSX } from "preact";

/** A severity, or one of the words for having none. */
export function Badge({ label }: { label: string }): JSX.Element {
  return <span class={`badge ${label}`}>{label}</span>;
}
