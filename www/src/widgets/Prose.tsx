import type { JSX } from "preact";

/** The engine's prose has text from a log in backticks. It becomes text nodes, never markup. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
}
