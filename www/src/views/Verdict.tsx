import type { JSX } from "preact";
import type { Overview } from "../../wasm/etcdscope.js";
import { setFilter } from "../state/filter.ts";
import { changeView, filter } from "../state/view.ts";
import { CellContent } from "../widgets/DataTable.tsx";
import { Prose } from "../widgets/Prose.tsx";
import { revealFinding } from "./Finding.tsx";

/** More caveats than this are folded away, but for the first ones. */
const OPEN_CAVEATS = 2;

function goTo(part: "why" | "remedy"): void {
  setFilter({ cluster: filter.value.cluster });
  changeView({ tab: "Incidents" });
  revealFinding.value = part;
}

function Caveats({ caveats }: { caveats: string[] }): JSX.Element {
  return (
    <ul class="caveats">
      {caveats.map((caveat) => (
        <li key={caveat}>
          <Prose text={caveat} />
        </li>
      ))}
    </ul>
  );
}

function Others({ overview, summary }: { overview: Overview; summary: string }): JSX.Element {
  const [gravest] = overview.clusters[0] ?? [0];
  return (
    <p class="others">
      <Prose text={summary} />{" "}
      {filter.value.cluster !== gravest && (
        <>
          <button type="button" class="link" onClick={() => setFilter({ cluster: gravest })}>
            Open the gravest ▸
          </button>{" "}
        </>
      )}
      <button type="button" class="link" onClick={() => changeView({ tab: "Compare" })}>
        Compare them ▸
      </button>
    </p>
  );
}

export function Verdict({ overview }: { overview: Overview }): JSX.Element {
  const { severity, caveats } = overview;
  const quietLabel = overview.is_complete ? "quiet" : "unclear";
  return (
    <section class={`verdict ${severity}`} aria-label="Verdict">
      {overview.summary && <Others overview={overview} summary={overview.summary} />}
      <h2>
        <span class={`badge ${severity}`}>{severity === "none" ? quietLabel : severity}</span>{" "}
        <Prose text={overview.headline} />
      </h2>
      <p>
        <Prose text={overview.grounds} />{" "}
        {overview.findings > 0 && (
          <>
            <button type="button" class="link" onClick={() => goTo("why")}>
              Why ▸
            </button>{" "}
            <button type="button" class="link" onClick={() => goTo("remedy")}>
              What to do ▸
            </button>
            {overview.findings > 1 && <span class="muted more">The worst of {overview.findings} findings.</span>}
          </>
        )}
      </p>
      <div class="summary">
        <ul class="figures" aria-label="Figures">
          {overview.figures.map(([label, cell]) => (
            <li key={label}>
              <strong>
                <CellContent cell={cell} />
              </strong>{" "}
              {label}
            </li>
          ))}
          {overview.chips.length > 0 && <li class="muted">in the filter</li>}
          {overview.consequences.map((text) => (
            <li key={text} class="bad">
              <Prose text={text} />
            </li>
          ))}
        </ul>
        <p class="muted">
          <Prose text={overview.description} />
        </p>
      </div>
      {overview.changes.length > 0 && (
        <p class="changes" role="status">
          <strong>With the added files.</strong> <Prose text={overview.changes.join(" ")} />
        </p>
      )}
      {caveats.length > 0 && <Caveats caveats={caveats.slice(0, OPEN_CAVEATS)} />}
      {caveats.length > OPEN_CAVEATS && (
        <details class="muted">
          <summary>{caveats.length - OPEN_CAVEATS} more about these logs</summary>
          <Caveats caveats={caveats.slice(OPEN_CAVEATS)} />
        </details>
      )}
    </section>
  );
}
