import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Cited, FindingCard } from "../../wasm/etcdscope.js";
import { act } from "../state/actions.ts";
import { unanswered } from "../state/answer.ts";
import { Command } from "../widgets/Command.tsx";
import { DataTable } from "../widgets/DataTable.tsx";
import { Prose } from "../widgets/Prose.tsx";

/** A part of the leading finding that the user asked to be taken to. */
export const revealFinding = signal<"why" | "remedy" | undefined>();

export function EvidenceList({ items }: { items: Cited[] }): JSX.Element {
  return (
    <ul>
      {items.map(({ text, record }) => (
        <li key={text}>
          <Prose text={text} />{" "}
          {record !== undefined && (
            <button type="button" class="link" onClick={() => act({ do: "open_record", id: record })}>
              Show the line ▸
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

function Points({ title, points }: { title: string; points: string[] }): JSX.Element | null {
  if (points.length === 0) return null;
  return (
    <>
      <h4>{title}</h4>
      <EvidenceList items={points.map((text) => ({ text, record: undefined }))} />
    </>
  );
}

export function Finding({ card, isFirst }: { card: FindingCard; isFirst: boolean }): JSX.Element {
  const { explanation } = card;
  const root = useRef<HTMLDetailsElement>(null);
  const part = isFirst && revealFinding.value && unanswered.value === 0 ? revealFinding.value : undefined;
  useEffect(() => {
    if (!part || !root.current) return;
    root.current.open = true;
    const heading = root.current.querySelector<HTMLElement>(`[data-part=${part}]`);
    heading?.focus({ preventScroll: true });
    heading?.scrollIntoView();
    revealFinding.value = undefined;
  }, [part]);

  return (
    <details class="finding" ref={root} open={isFirst} style={{ "--cause": card.colour }}>
      <summary>
        <span class={`badge ${card.severity}`}>{card.severity}</span>
        <span class="sentence">
          <Prose text={explanation.title} /> <span class="muted">{explanation.when}</span>
        </span>
        <span class="muted">
          <i class="swatch" style={{ background: card.colour }} />
          {card.cause}, {card.confidence}
        </span>
      </summary>
      <div class="columns">
        <div>
          <h4 data-part="why" tabIndex={-1}>
            Evidence
          </h4>
          <EvidenceList items={explanation.evidence} />
          {card.line && (
            <div class="lines">
              <div class="line subject">
                <span>{card.line.number}</span>
                <code>{card.line.text}</code>
              </div>
            </div>
          )}
          {explanation.despite.length > 0 && (
            <>
              <h4>Against it</h4>
              <EvidenceList items={explanation.despite} />
            </>
          )}
          <Points title="Not settled" points={explanation.open_question ? [explanation.open_question] : []} />
          <Points title="Ruled out" points={explanation.ruled_out} />
          <Points title="Impact" points={explanation.impact} />
        </div>
        <div>
          <h4 data-part="remedy" tabIndex={-1}>
            What to do
          </h4>
          <p>
            <Prose text={explanation.remedy} />
          </p>
          {explanation.next_source && (
            <>
              <h4>Add next</h4>
              <Command label={explanation.next_source.limit} text={explanation.next_source.command} />
            </>
          )}
          <h4>Confirm</h4>
          {explanation.checks.map(({ command, limit }) => (
            <Command key={command} label={limit} text={command} />
          ))}
        </div>
      </div>
      <DataTable table={card.incidents} />
    </details>
  );
}
