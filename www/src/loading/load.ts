// The life of an investigation: loading files, cancelling, starting again, and recovering from a dead engine.
import { batch, signal } from "@preact/signals";
import { resetView } from "../state/view.ts";
import { EngineClient, EngineStopped } from "../workers/engine-client.ts";
import { spawn } from "../workers/spawn.ts";
import { type Dropped, Reading } from "./reading.ts";

/** The engine merges on one thread, and more parsers than this would only wait for it. */
const MOST_PARSERS = 6;
/** Painting at every batch would take a tenth of two cores. */
const PROGRESS_INTERVAL_MS = 250;

export interface Progress {
  bytesRead: number;
  bytes: number;
  isAnalysing: boolean;
}

/** Set while the engine holds an analysis that may be asked about. */
export const engine = signal<EngineClient | undefined>();
export const progress = signal<Progress | undefined>();
/** Prose that says why some input gave nothing. */
export const failure = signal<string | undefined>();

let client: Promise<EngineClient> | undefined;
let parsers: Promise<Worker[]> | undefined;
let reading: Reading | undefined;
/** The files behind the engine's analysis, and how much of them was read. */
let held: { files: Dropped[]; bytes: number } = { files: [], bytes: 0 };
let loads: Promise<void> = Promise.resolve();
let isRecovering = false;

function startEngine(): Promise<EngineClient> {
  client ??= spawn("engine").then((worker) => new EngineClient(worker, recover));
  return client;
}

function startParsers(): Promise<Worker[]> {
  const length = Math.min(Math.max(navigator.hardwareConcurrency, 2), MOST_PARSERS);
  parsers ??= Promise.all(Array.from({ length }, () => spawn("parser")));
  return parsers;
}

/** Starts the workers while the user is still looking for files. If that fails, the first load says so. */
export function warmUp(): void {
  Promise.all([startEngine(), startParsers()]).catch(() => undefined);
}

/** Adds files to what is loaded, after any that are still being read. */
export function load(files: Dropped[], mostBytes: number = Number.POSITIVE_INFINITY): void {
  loads = loads
    .then(() => read(files, mostBytes))
    .catch((error: unknown) => {
      if (error instanceof EngineStopped) return;
      fail("This browser could not start etcdscope. It needs WebAssembly with SIMD, and workers.");
    });
}

async function read(files: Dropped[], mostBytes: number): Promise<void> {
  const before = { held, engine: engine.value };
  const bytes = files.reduce((sum, { blob }) => sum + (blob?.size ?? 0), 0);
  batch(() => {
    engine.value = undefined;
    failure.value = undefined;
    progress.value = { bytesRead: 0, bytes, isAnalysing: false };
  });
  const [target, workers] = await Promise.all([startEngine(), startParsers()]);
  parsers = undefined;
  held = { files: [...held.files, ...files], bytes: held.bytes };
  let shownAt = performance.now();
  const current: Reading = new Reading(target, workers, files, () => {
    held.bytes = before.held.bytes + current.bytesRead;
    if (performance.now() - shownAt > PROGRESS_INTERVAL_MS) {
      shownAt = performance.now();
      progress.value = { bytesRead: Math.min(current.bytesRead, bytes), bytes, isAnalysing: false };
    }
    if (current.bytesRead > mostBytes)
      current.stop("the browser ran out of memory, or the analysis failed, on the whole of it");
  });
  reading = current;
  await current.done;
  reading = undefined;
  if (!target.isStopped) progress.value = { bytesRead: bytes, bytes, isAnalysing: true };
  const refusal = await target.call("analyse");
  batch(() => {
    if (refusal) held = before.held;
    else resetView();
    engine.value = refusal ? before.engine : target;
    failure.value = refusal;
    progress.value = undefined;
  });
}

export function cancel(): void {
  reading?.stop("reading was cancelled");
}

function fail(message: string): void {
  batch(() => {
    progress.value = undefined;
    failure.value = message;
  });
}

export function startAgain(): void {
  reading?.stop("reading was cancelled");
  client?.then((running) => running.stop());
  client = undefined;
  held = { files: [], bytes: 0 };
  isRecovering = false;
  batch(() => {
    engine.value = undefined;
    failure.value = undefined;
    progress.value = undefined;
  });
}

/** A dead engine takes its memory with it, so a new one reads the same files again, half as far. */
function recover(): void {
  const { files, bytes } = held;
  const hasFailedBefore = isRecovering;
  startAgain();
  if (hasFailedBefore || files.length === 0) {
    fail(
      "The analysis stopped, perhaps for lack of memory. Try a shorter stretch of the log, or the `etcdscope` command.",
    );
  } else {
    isRecovering = true;
    load(files, bytes / 2);
  }
}
