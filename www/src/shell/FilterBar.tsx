import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Overview } from "../../wasm/etcdscope.js";
import { reasonOf } from "../engine/engine-client.ts";
import { changeFilter, setFilter } from "../state/filter.ts";
import { SEARCH_FIELD_ID } from "../state/keys.ts";
import { engine } from "../state/load.ts";
import { filter, viewOptions } from "../state/view.ts";
import { Failure } from "../widgets/Failure.tsx";

/** The filter takes the text only when the search has finished, so cancelling leaves every view as it was. */
function Search(): JSX.Element {
  const [text, setText] = useState("");
  const [searched, setSearched] = useState<number>();
  const [failure, setFailure] = useState<string>();
  const latest = useRef(0);
  const stop = (): void => {
    latest.current++;
    setSearched(undefined);
  };
  useEffect(
    () => () => {
      latest.current++;
    },
    [],
  );
  const search = async (): Promise<void> => {
    const own = ++latest.current;
    setFailure(undefined);
    for (let share = 0; text && share < 1; ) {
      setSearched(share);
      try {
        share = (await engine.value?.call("search", viewOptions.value, text)) ?? 1;
      } catch (error) {
        setFailure(reasonOf(error));
        stop();
      }
      if (latest.current !== own) return;
    }
    stop();
    changeFilter({ text: text || undefined });
    setText("");
  };
  return (
    <>
      <input
        id={SEARCH_FIELD_ID}
        type="search"
        aria-label="Search the raw lines"
        placeholder="Search raw lines  ⏎"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={({ key }) => (key === "Enter" ? search() : key === "Escape" && stop())}
      />
      <Failure what="The search" reason={failure} />
      {searched !== undefined && (
        <span class="searching">
          <progress aria-label="Searching" value={searched} />
          <button type="button" class="small" onClick={stop}>
            Cancel search
          </button>
        </span>
      )}
    </>
  );
}

function Choice({ field, options }: { field: "member" | "operation"; options: string[] }): JSX.Element {
  return (
    <select
      aria-label={`Filter by ${field}`}
      value={filter.value[field] ?? ""}
      onChange={({ currentTarget }) => changeFilter({ [field]: currentTarget.value || undefined })}
    >
      <option value="">Any {field}</option>
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

export function FilterBar({ overview }: { overview: Overview }): JSX.Element {
  return (
    <section class="filters" aria-label="Filter">
      <Search />
      {overview.members.length > 1 && <Choice field="member" options={overview.members} />}
      <Choice field="operation" options={overview.operations} />
      <input
        type="number"
        min={0}
        aria-label="Minimum duration in milliseconds"
        placeholder="Min. ms"
        autocomplete="off"
        defaultValue={filter.value.min_ms ?? ""}
        key={filter.value.min_ms === undefined}
        onChange={({ currentTarget }) =>
          changeFilter({ min_ms: currentTarget.valueAsNumber > 0 ? currentTarget.valueAsNumber : undefined })
        }
      />
      {overview.chips.map(({ field, label }) => (
        <button
          type="button"
          class="chip"
          key={field}
          title="Remove this filter"
          onClick={() => changeFilter({ [field]: undefined })}
        >
          <span>{field === "text" ? `text “${filter.value.text}”` : label}</span> ×
        </button>
      ))}
      {overview.chips.length > 1 && (
        <button type="button" class="link" onClick={() => setFilter({ cluster: filter.value.cluster })}>
          Clear all
        </button>
      )}
      {overview.chips.length === 0 && (
        <span class="muted hint">Drag on the plot to select, scroll to zoom, click any value to filter by it.</span>
      )}
    </section>
  );
}
