// What the user is looking at, apart from the filter.
import { batch, computed, signal } from "@preact/signals";
import type { LogFilter, Theme, View, Viewpoint } from "../../wasm/etcdscope.js";
import { filter, resetFilter } from "./filter.ts";

export const TABS = [
  "Incidents",
  "Requests",
  "Resources",
  "Time spent",
  "Cluster",
  "Log",
  "Compare",
  "Sources",
] as const;
export type Tab = (typeof TABS)[number];

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (prefersDark.matches ? "dark" : "light");
const theme = signal(systemTheme());
prefersDark.addEventListener("change", () => {
  theme.value = systemTheme();
});

export const tab = signal<Tab>("Incidents");
export const dialog = signal<"export" | "keys" | undefined>();
export const offsetMinutes = signal(0);
export const logFilter = signal<LogFilter>({ least_level: "debug" });
/** How often the user has asked for more of the open view's lists. */
export const room = signal(0);
tab.subscribe(() => {
  room.value = 0;
});
/** Whether the first plot of the current analysis is on screen. */
export const isPlotted = signal(false);

const opened = signal<{ cluster: number; view: View } | undefined>();
/** A request's number means nothing in another cluster. */
export const details = computed(() => (opened.value?.cluster === filter.value.cluster ? opened.value.view : undefined));

export const viewpoint = computed<Viewpoint>(() => ({
  filter: filter.value,
  clock: { offset_minutes: offsetMinutes.value },
  theme: theme.value,
  room: room.value,
}));

export function showDetails(view: View | undefined): void {
  opened.value = view && { cluster: filter.value.cluster, view };
}

export function resetView(cluster: number): void {
  batch(() => {
    resetFilter(cluster);
    room.value = 0;
    showDetails(undefined);
    logFilter.value = { least_level: "debug" };
    isPlotted.value = false;
  });
}
