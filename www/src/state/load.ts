// The life of an investigation, as one state machine:
//
//   empty ─ load → reading → analysing → ready ─ load, remove → reading, analysing …
//                      └──────────┴→ failed, or back to what was loaded before
import { batch, computed, signal } from "@preact/signals";
import { EngineClient, EngineStopped } from "../engine/engine-client.ts";
import type { Fault } from "../engine/protocol.ts";
import { spawn } from "../engine/spawn.ts";
import { type Dropped, type Given, Reading } from "../intake/reading.ts";
import { resetView } from "./filter.ts";
import { isPlotted, showDetails } from "./view.ts";

/** The engine merges on one thread, and more parsers than this would only wait for it. */
const MOST_PARSERS = 6;
/** Painting at every batch would take a tenth of two cores. */
const PROGRESS_INTERVAL_MS = 250;

/** `notice` is prose that says why the last input gave nothing. */
export type LoadState =
  | { phase: "empty" }
  | { phase: "reading"; bytesRead: number; bytes: number }
  | { phase: "analysing" }
  | { phase: "ready"; engine: EngineClient; notice?: string }
  | { phase: "failed"; notice: string };

/** One pass of reading and analysing. */
interface Attempt {
  files: Given[];
  /** Set on a second try after memory ran out. */
  mostBytes?: number;
  /** Set when it only brings back what was loaded before: why that became necessary, if the user must be told. */
  restores?: { notice?: string };
}

export const loadState = signal<LoadState>({ phase: "empty" });
/** Set while the engine holds an analysis that may be asked about. */
export const engine = computed(() => (loadState.value.phase === "ready" ? loadState.value.engine : undefined));

/** In that analysis. API requests alone make none. */
export const clusterCount = signal(0);

let client: Promise<EngineClient> | undefined;
let parsers: Promise<Worker[]> | undefined;
/** The files behind the engine's analysis. */
let held: Given[] = [];
let underWay: { attempt: Attempt; reading?: Reading } | undefined;
let queue: Promise<void> = Promise.resolve();
let filesGiven = 0;
let rehearsal: Worker | undefined;

const sizeOf = (files: Given[]): number => files.reduce((sum, { blob }) => sum + (blob?.size ?? 0), 0);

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
export async function warmUp(sampleLog: () => Promise<string>): Promise<void> {
  try {
    await Promise.all([startEngine(), startParsers()]);
    const [log, worker] = await Promise.all([sampleLog(), spawn("rehearsal")]);
    rehearsal = worker;
    if (filesGiven === 0) worker.postMessage(log);
    else worker.terminate();
  } catch {
    return;
  }
}

/** Whether leaving the page would lose anything but a sample. */
export function holdsOwnFiles(): boolean {
  return [...held, ...(underWay?.attempt.files ?? [])].some(({ isSample }) => !isSample);
}

/** Adds files to what is loaded, after any that are still being read. They replace a sample. */
export function load(dropped: Dropped[]): void {
  rehearsal?.terminate();
  const files = dropped.map((file) => ({ ...file, origin: filesGiven++ }));
  enqueue(async () => {
    if (held.some(({ isSample }) => isSample)) discard();
    await read({ files: (await startEngine()).isLocked ? [...discard(), ...files] : files });
  });
}

/** Takes one of the user's files, with all that was in it, out of the investigation. */
export function remove(origin: number): void {
  enqueue(async () => {
    const target = await startEngine();
    held = held.filter((file) => file.origin !== origin);
    if (target.isLocked) return restore();
    loadState.value = { phase: "analysing" };
    if (await target.call("remove", origin)) await show(target);
    else startAgain();
  });
}

/** Reading stops and keeps what it has. An analysis can only be ended with its engine, so the earlier files are read again. */
export function cancel(): void {
  if (loadState.value.phase === "reading") underWay?.reading?.stop("reading was cancelled");
  else if (underWay?.attempt.restores) startAgain();
  else restore();
}

export function startAgain(): void {
  discard();
  loadState.value = { phase: "empty" };
}

export function dismissNotice(): void {
  const state = loadState.value;
  loadState.value = state.phase === "ready" ? { ...state, notice: undefined } : { phase: "empty" };
}

function enqueue(step: () => Promise<void>): void {
  queue = queue.then(step).catch((error: unknown) => {
    if (error instanceof EngineStopped) return;
    const notice = "This browser could not start etcdscope. It needs WebAssembly with SIMD, and workers.";
    loadState.value = { phase: "failed", notice };
  });
}

/** Ends the engine, and returns the files that it held. */
function discard(): Given[] {
  underWay?.reading?.stop("reading was cancelled");
  underWay = undefined;
  client?.then((running) => running.stop());
  client = undefined;
  return held.splice(0);
}

async function read(attempt: Attempt): Promise<void> {
  const { files, mostBytes = Number.POSITIVE_INFINITY } = attempt;
  const bytes = sizeOf(files);
  loadState.value = { phase: "reading", bytesRead: 0, bytes };
  const [target, workers] = await Promise.all([startEngine(), startParsers()]);
  parsers = undefined;
  const reading: Reading = new Reading(target, workers, files, () => {
    if (reading.bytesRead > mostBytes) reading.stop("the browser ran out of memory on the whole of it");
  });
  underWay = { attempt, reading };
  const painter = setInterval(() => {
    loadState.value = { phase: "reading", bytesRead: Math.min(reading.bytesRead, bytes), bytes };
  }, PROGRESS_INTERVAL_MS);
  await reading.parsed;
  clearInterval(painter);
  if (!target.isStopped) loadState.value = { phase: "analysing" };
  const [refusal] = await Promise.all([target.call("analyse"), reading.done]);
  underWay = undefined;
  if (refusal) {
    const notice = held.length ? `${refusal} What was loaded before is unchanged.` : refusal;
    loadState.value = held.length ? { phase: "ready", engine: target, notice } : { phase: "failed", notice };
    return;
  }
  held = [...held, ...files];
  await show(target, attempt.restores?.notice);
}

async function show(target: EngineClient, notice?: string): Promise<void> {
  const { clusters = 0, gravest = 0, keeps_view = false } = (await target.call("outcome")) ?? {};
  batch(() => {
    if (keeps_view) showDetails(undefined);
    else resetView(gravest, clusters);
    isPlotted.value = false;
    clusterCount.value = clusters;
    loadState.value = { phase: "ready", engine: target, notice };
  });
}

/** Starts a new engine on the files that were loaded before the attempt under way. */
function restore(notice?: string): void {
  const files = discard();
  if (files.length === 0) {
    loadState.value = notice ? { phase: "failed", notice } : { phase: "empty" };
    return;
  }
  loadState.value = { phase: "reading", bytesRead: 0, bytes: sizeOf(files) };
  enqueue(() => read({ files, restores: { notice: notice && `${notice} What was loaded before is unchanged.` } }));
}

/** The engine died, and took its memory with it. Only a lack of memory is cured by reading less. */
function recover({ isOutOfMemory, message }: Fault): void {
  const { attempt, reading } = underWay ?? {};
  if (isOutOfMemory && attempt && reading && !attempt.restores && attempt.mostBytes === undefined) {
    const earlier = discard();
    const mostBytes = sizeOf(earlier) + reading.bytesRead / 2;
    enqueue(() => read({ files: [...earlier, ...attempt.files], mostBytes }));
    return;
  }
  restore(
    isOutOfMemory
      ? "The browser ran out of memory. Try a shorter stretch of the log, or the `etcdscope` command."
      : `These files could not be analysed, through a fault in etcdscope: ${message}.`,
  );
}
