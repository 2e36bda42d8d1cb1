import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { isDragging } from "../loading/intake.ts";
import { cancel, engine, failure, type Progress, progress } from "../loading/load.ts";
import { unanswered, useAnswer } from "../state/answer.ts";
import { dialog, isPlotted } from "../state/view.ts";
import { ExportDialog } from "./ExportDialog.tsx";
import { Header } from "./Header.tsx";
import { Investigation } from "./Investigation.tsx";
import { KeysDialog } from "./KeysDialog.tsx";
import { Prose } from "./Prose.tsx";
import { Welcome } from "./Welcome.tsx";

const isBusy = computed(() => unanswered.value > 0);

function ProgressPanel({ bytesRead, bytes, isAnalysing }: Progress): JSX.Element {
  const megabytes = (amount: number): string => Math.round(amount / 1e6).toLocaleString("en");
  const amounts = bytes < 2e6 ? "" : ` ${megabytes(bytesRead)} of ${megabytes(bytes)} MB`;
  return (
    <section class="progress">
      <p role="status">{isAnalysing ? "Analysing…" : `Reading${amounts}…`}</p>
      <progress aria-label="Reading" value={bytesRead} max={bytes || 1} />
      <button type="button" onClick={cancel} disabled={isAnalysing}>
        Cancel
      </button>
      <p class="muted">Cancel keeps what has been read.</p>
    </section>
  );
}

function Failure({ message }: { message: string }): JSX.Element {
  return (
    <div class="failure" role="alert">
      <p>
        <Prose text={message} /> {engine.value && "What was loaded before is unchanged."}
      </p>
      <button
        type="button"
        onClick={() => {
          failure.value = undefined;
        }}
      >
        Dismiss
      </button>
    </div>
  );
}

function state(): "empty" | "reading" | "ready" | "failed" {
  if (progress.value) return "reading";
  if (engine.value) return isPlotted.value ? "ready" : "reading";
  return failure.value ? "failed" : "empty";
}

export function App(): JSX.Element {
  const overview = useAnswer("overview", engine.value && []);
  return (
    <>
      <Header overview={overview} />
      <main data-state={state()} data-busy={isBusy}>
        {failure.value && <Failure message={failure.value} />}
        {progress.value && <ProgressPanel {...progress.value} />}
        {!progress.value && !engine.value && <Welcome />}
        {overview && <Investigation overview={overview} />}
      </main>
      {dialog.value === "keys" && <KeysDialog />}
      {dialog.value === "export" && overview && <ExportDialog overview={overview} />}
      {isDragging.value && <div class="drop-hint">Drop logs, folders or archives</div>}
    </>
  );
}
