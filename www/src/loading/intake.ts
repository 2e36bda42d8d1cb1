// The ways in which files arrive: dropped, picked or pasted, anywhere on the page.
import { signal } from "@preact/signals";
import { load } from "./load.ts";
import type { Dropped } from "./reading.ts";

export const isDragging = signal(false);

let pastes = 0;

export function loadFiles(files: Iterable<File>): void {
  const dropped = Array.from(files, (blob) => ({ path: blob.webkitRelativePath || blob.name, blob }));
  if (dropped.length) load(dropped);
}

function loadText(text: string): void {
  if (text.trim()) loadFiles([new File([text], `pasted text ${++pastes}`)]);
}

async function filesUnder(entry: FileSystemEntry): Promise<Dropped[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    ).catch(() => undefined);
    return [{ path, blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  let files: Dropped[] = [];
  // A reader gives a folder's entries a hundred at a time.
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    ).catch(() => undefined);
    if (!children) return [...files, { path, blob: undefined }];
    if (children.length === 0) return files;
    files = files.concat(...(await Promise.all(children.map(filesUnder))));
  }
}

async function loadDrop(transfer: DataTransfer): Promise<void> {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (entries.some((entry) => entry.isDirectory)) load((await Promise.all(entries.map(filesUnder))).flat());
  else if (transfer.files.length) loadFiles(transfer.files);
  else loadText(transfer.getData("text/plain"));
}

export function listenForFiles(): void {
  // Text dragged within the page is not new input.
  let isOwnDrag = false;
  addEventListener("dragstart", () => {
    isOwnDrag = true;
  });
  addEventListener("dragend", () => {
    isOwnDrag = false;
  });
  addEventListener("dragover", (event) => {
    if (isOwnDrag) return;
    event.preventDefault();
    isDragging.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDragging.value = false;
  });
  addEventListener("drop", (event) => {
    if (isOwnDrag || !event.dataTransfer) return;
    event.preventDefault();
    isDragging.value = false;
    loadDrop(event.dataTransfer);
  });
  addEventListener("paste", (event) => {
    if (!event.clipboardData) return;
    const text = event.clipboardData.getData("text/plain");
    // In a field, one line is something to search for.
    if (
      event.target instanceof HTMLInputElement &&
      event.target.matches("[type=search], [type=number]") &&
      !text.trim().includes("\n")
    )
      return;
    event.preventDefault();
    if (event.clipboardData.files.length && !text.includes("\n")) loadFiles(event.clipboardData.files);
    else loadText(text);
  });
}
