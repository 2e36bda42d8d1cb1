import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Export, Format, Overview } from "../../wasm/etcdscope.js";
import { engine } from "../loading/load.ts";
import { save } from "../save.ts";
import { useAnswer } from "../state/answer.ts";
import { viewpoint } from "../state/view.ts";
import { ignoreStop } from "../workers/engine-client.ts";
import { CopyButton } from "./Command.tsx";
import { Dialog } from "./Dialog.tsx";

const DOWNLOADS: [Format, string, string][] = [
  ["json", "Download JSON", "etcdscope-report.json"],
  ["csv", "Download CSV", "etcdscope-requests.csv"],
  ["text", "Download text", "etcdscope-report.txt"],
];

function Check({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): JSX.Element {
  return (
    <label>
      <input type="checkbox" checked={checked} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />{" "}
      {label}
    </label>
  );
}

export function ExportDialog({ overview }: { overview: Overview }): JSX.Element {
  const [isFiltered, setFiltered] = useState(false);
  const [masksNames, setMasksNames] = useState(true);
  const [isSaving, setSaving] = useState(false);
  const options = (format: Format): Export => ({
    format,
    is_filtered: isFiltered,
    is_one_cluster: isFiltered,
    masks_names: masksNames,
  });
  const ticket = useAnswer("export", [options("markdown")]);
  const download = async (format: Format, name: string): Promise<void> => {
    setSaving(true);
    const blob = await engine.value?.call("exportBlob", viewpoint.value, options(format)).catch(ignoreStop);
    setSaving(false);
    if (blob) save(name, blob);
  };
  const narrowing = [
    ...(overview.clusters.length > 1 ? ["this cluster"] : []),
    ...overview.chips.map(({ label }) => label),
  ];

  return (
    <Dialog title="Export">
      {narrowing.length > 0 && (
        <p>
          <Check
            label={`Only the current filter: ${narrowing.join(", ")}`}
            checked={isFiltered}
            onChange={setFiltered}
          />
        </p>
      )}
      <h3>Ticket</h3>
      <div class="controls">
        <CopyButton text={ticket} label="Copy ticket" isPrimary />
        <button type="button" onClick={() => download("markdown", "etcdscope-ticket.md")}>
          Download Markdown
        </button>
        <Check label="Mask addresses and names" checked={masksNames} onChange={setMasksNames} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the preview must be scrollable by keyboard. */}
      <pre class="preview" tabIndex={0}>
        {ticket}
      </pre>
      <h3>Full report and data</h3>
      <div class="controls">
        {DOWNLOADS.map(([format, label, name]) => (
          <button type="button" key={format} onClick={() => download(format, name)}>
            {label}
          </button>
        ))}
        <span class="muted" role="status">
          {isSaving && "Writing…"}
        </span>
      </div>
      <p class="muted">
        These keep real names and addresses. No export holds a secret or a line that is not etcd's. Each chart has its
        own PNG and SVG links.
      </p>
    </Dialog>
  );
}
