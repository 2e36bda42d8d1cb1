// Each view's own controls. What a view shows comes from the engine.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Comparison, Grouping, Level, Order, Overview, Span } from "../../wasm/etcdscope.js";
import { filter } from "../state/filter.ts";
import { logFilter, tab } from "../state/view.ts";
import { Blocks } from "./Blocks.tsx";
import { LongTable } from "./LongTable.tsx";

// These outlive their views, so that coming back to one finds it as it was left.
const requestOrder = signal<Order>({ column: 1, descending: true });
const resourceOrder = signal<Order>({ column: 0, descending: true });
const grouping = signal<Grouping>("resource");

interface SwitchProps<T extends string> {
  label: string;
  options: [T, string][];
  value: T;
  onChange: (value: T) => void;
}

function Switch<T extends string>({ label, options, value, onChange }: SwitchProps<T>): JSX.Element {
  return (
    <fieldset class="switch">
      <legend>{label}</legend>
      {options.map(([option, name]) => (
        <button type="button" key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

function Resources(): JSX.Element {
  const options: [Grouping, string][] = [
    ["resource", "Resource and operation"],
    ["namespace", "Namespace"],
    ["key", "Key"],
    ["client", "Client"],
  ];
  return (
    <>
      <Switch
        label="Group by"
        options={options}
        value={grouping.value}
        onChange={(value) => {
          grouping.value = value;
        }}
      />
      <Blocks
        view={{ view: "resources", group: grouping.value, order: resourceOrder.value }}
        sorting={{ order: resourceOrder, isSortable: (column) => column.content === "number" }}
      />
    </>
  );
}

function Log(): JSX.Element {
  const log = logFilter.value;
  const levels: [Level, string][] = [
    ["debug", "All"],
    ["warn", "≥ Warning"],
    ["error", "≥ Error"],
  ];
  return (
    <div class="log">
      <div class="messages">
        <Switch
          label="Level"
          options={levels}
          value={log.least_level}
          onChange={(level) => {
            logFilter.value = { ...log, least_level: level };
          }}
        />
        {log.message && (
          <button
            type="button"
            class="chip"
            title="Show every message"
            onClick={() => {
              logFilter.value = { ...log, message: undefined };
            }}
          >
            <span>{log.message}</span> ×
          </button>
        )}
        <Blocks view={{ view: "messages", log }} />
      </div>
      <LongTable list={{ list: "log", log }} noun="records" />
    </div>
  );
}

function Compare({ overview }: { overview: Overview }): JSX.Element {
  const obvious = overview.members.length > 1 ? "members" : "ranges";
  const [of, setOf] = useState<Comparison["of"]>(overview.clusters.length > 1 ? "clusters" : obvious);
  const [chosen, setChosen] = useState<{ before?: Span; after?: Span }>({});
  const { start, end } = overview.span;
  const middle = Math.round((start + end) / 2);
  const sides: Comparison =
    of === "ranges"
      ? { of, before: chosen.before ?? { start, end: middle }, after: chosen.after ?? { start: middle, end } }
      : { of };
  const { time } = filter.value;
  return (
    <>
      <div class="controls">
        <Switch
          label="Compare"
          options={[
            ["clusters", "Clusters or runs"],
            ["members", "Members"],
            ["ranges", "Time ranges"],
          ]}
          value={of}
          onChange={setOf}
        />
        {of === "ranges" && (
          <>
            <button type="button" disabled={!time} onClick={() => setChosen({ ...chosen, before: time })}>
              Use selection as A
            </button>
            <button type="button" disabled={!time} onClick={() => setChosen({ ...chosen, after: time })}>
              Use selection as B
            </button>
            <span class="muted">
              A and B start as the two halves of the log. Drag on the plot to select another range.
            </span>
          </>
        )}
      </div>
      <Blocks view={{ view: "compare", sides }} />
    </>
  );
}

export function OpenView({ overview }: { overview: Overview }): JSX.Element {
  switch (tab.value) {
    case "Incidents":
      return <Blocks view={{ view: "incidents" }} />;
    case "Requests":
      return (
        <LongTable
          list={{ list: "requests", order: requestOrder.value }}
          noun="slow requests"
          sorting={{ order: requestOrder, isSortable: () => true }}
        />
      );
    case "Resources":
      return <Resources />;
    case "Time spent":
      return <Blocks view={{ view: "time_spent" }} />;
    case "Cluster":
      return <Blocks view={{ view: "cluster" }} />;
    case "Log":
      return <Log />;
    case "Compare":
      return <Compare overview={overview} />;
    case "Sources":
      return <Blocks view={{ view: "sources" }} />;
  }
}
