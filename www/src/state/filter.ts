// Changes to the one filter, and their history. The browser keeps only a step's number: it writes history to disk, and a filter
// holds text from a log.

import type { Filter } from "../../wasm/etcdscope.js";
import { changeView, filter, isFleet, logFilter, type Place, showDetails, startAfresh, WHOLE_LOG } from "./view.ts";

/** Turns of the wheel or presses of a key within this time are one step for Back. */
const GESTURE_MS = 700;

/** By step number. Steps from before a load, or a reload, are gone and show everything. */
let steps = new Map<number, Place>();
/** All of the only cluster, or the overview of several. */
let home: Place = { filter: { cluster: 0 }, isFleet: false };
let lastGesture = Number.NEGATIVE_INFINITY;
/** Starts from the clock, so that no step from before a reload has the same number. */
let lastStep = Date.now();

addEventListener("popstate", () => {
  lastGesture = Number.NEGATIVE_INFINITY;
  changeView(steps.get(history.state) ?? home);
});

function goTo(next: Place, isGesture: boolean): void {
  if (JSON.stringify(next) === JSON.stringify({ filter: filter.value, isFleet: isFleet.value })) return;
  const now = performance.now();
  if (!isGesture || now - lastGesture > GESTURE_MS) history.pushState(++lastStep, "");
  lastGesture = isGesture ? now : Number.NEGATIVE_INFINITY;
  steps.set(lastStep, next);
  changeView(next);
}

export function changeFilter(change: Partial<Filter>, { isGesture = false }: { isGesture?: boolean } = {}): void {
  goTo({ filter: { ...filter.value, ...change }, isFleet: false }, isGesture);
}

export function setFilter(next: Filter): void {
  goTo({ filter: next, isFleet: false }, false);
}

/** The Log view's own conditions go too. */
export function clearFilter(): void {
  setFilter({ cluster: filter.value.cluster });
  if (logFilter.value !== WHOLE_LOG) changeView({ logFilter: WHOLE_LOG });
}

export function showFleet(): void {
  showDetails(undefined);
  goTo({ filter: { cluster: filter.value.cluster }, isFleet: true }, false);
}

export function resetView(gravest: number, clusters: number): void {
  steps = new Map();
  home = { filter: { cluster: gravest }, isFleet: clusters > 1 };
  startAfresh(home);
}
