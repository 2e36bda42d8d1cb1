// Changes to the one filter, and their history. The browser keeps only a step's number: it writes history to disk, and a filter
// holds text from a log.

import type { Filter } from "../../wasm/etcdscope.js";
import { changeView, filter, startAfresh } from "./view.ts";

/** Turns of the wheel or presses of a key within this time are one step for Back. */
const GESTURE_MS = 700;

/** By step number. Steps from before a load, or a reload, are gone and show everything. */
let steps = new Map<number, Filter>();
/** Everything in the gravest cluster. */
let home: Filter = { cluster: 0 };
let lastGesture = Number.NEGATIVE_INFINITY;
/** Starts from the clock, so that no step from before a reload has the same number. */
let lastStep = Date.now();

addEventListener("popstate", () => {
  lastGesture = Number.NEGATIVE_INFINITY;
  changeView({ filter: steps.get(history.state) ?? home });
});

export function setFilter(next: Filter, { isGesture = false }: { isGesture?: boolean } = {}): void {
  if (JSON.stringify(next) === JSON.stringify(filter.value)) return;
  const now = performance.now();
  if (!isGesture || now - lastGesture > GESTURE_MS) history.pushState(++lastStep, "");
  lastGesture = isGesture ? now : Number.NEGATIVE_INFINITY;
  steps.set(lastStep, next);
  changeView({ filter: next });
}

export function changeFilter(change: Partial<Filter>, options?: { isGesture?: boolean }): void {
  setFilter({ ...filter.value, ...change }, options);
}

export function resetView(cluster: number): void {
  steps = new Map();
  home = { cluster };
  startAfresh(home);
}
