// What the user is looking at, apart from the filter.
import { batch, computed, signal } from "@preact/signals";
import type { Action, LogFilter, Theme, View, Viewpoint } from "../../wasm/etcdscope.js";
import { changeFilter, filter, resetFilter, setFilter } from "./filter.ts";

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
/** Whether the first plot of the current analysis is on screen. */
export const isPlotted = signal(false);

const opened = signal<{ cluster: number; view: View } | undefined>();
/** A request's number means nothing in another cluster. */
export const details = computed(() => (opened.value?.cluster === filter.value.cluster ? opened.value.view : undefined));

export const viewpoint = computed<Viewpoint>(() => ({
  filter: filter.value,
  clock: { offset_minutes: offsetMinutes.value },
  theme: theme.value,
}));

export function showDetails(view: View | undefined): void {
  opened.value = view && { cluster: filter.value.cluster, view };
}

export function resetView(): void {
  batch(() => {
    resetFilter();
    showDetails(undefined);
    logFilter.value = { least_level: "debug" };
    isPlotted.value = false;
  });
}

export function act(action: Action): void {
  switch (action.do) {
    case "filter":
      changeFilter({ [action.facet]: action.value });
      break;
    case "zoom":
      changeFilter({ time: action.span });
      break;
    case "open_request":
      showDetails({ view: "request", index: action.index });
      break;
    case "open_record":
      showDetails({ view: "record", id: action.id });
      break;
    case "open_cluster":
      setFilter({ cluster: action.index });
      break;
    case "show_message":
      logFilter.value = {
        ...logFilter.value,
        message: logFilter.value.message === action.name ? undefined : action.name,
      };
      break;
  }
}
