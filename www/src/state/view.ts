// What the user is looking at. It is one plain value, so it can be compared, stored and restored whole.
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type {
  Colouring,
  Comparison,
  Filter,
  FleetField,
  Grouping,
  GroupMeasure,
  LogFilter,
  Order,
  RequestField,
  Span,
  Theme,
  View,
  ViewOptions,
} from "../../wasm/etcdscope.js";

export const TABS = [
  "Findings",
  "Chronology",
  "Requests",
  "Resources",
  "Patterns",
  "Time spent",
  "Cluster",
  "Log",
  "Compare",
  "Sources",
] as const;
export type Tab = (typeof TABS)[number];

/** What Back returns to. */
export interface Place {
  filter: Filter;
  /** The overview of all clusters is shown, in place of the filter's. */
  isFleet: boolean;
}

export interface ViewState extends Place {
  tab: Tab;
  fleetOrder: Order<FleetField>;
  /** Unset until the user chooses. */
  colouring?: Colouring;
  /** A row that the Log view is to scroll to, once it has it. */
  wantedLogRow?: number;
  /** A request's number means nothing in another cluster. */
  opened?: { cluster: number; view: View };
  offsetMinutes: number;
  /** How often the user has asked for more of the open view's lists. */
  room: number;
  requestOrder: Order<RequestField>;
  grouping: Grouping;
  groupOrder: Order<GroupMeasure>;
  logFilter: LogFilter;
  comparison: { between?: Comparison["between"]; before?: Span; after?: Span };
}

export const WHOLE_LOG: LogFilter = { least_level: "debug" };

/** The parts that refer to the logs, and so start afresh with new ones. */
const FRESH = { opened: undefined, room: 0, logFilter: WHOLE_LOG, comparison: {} } as const;

const state = signal<ViewState>({
  ...FRESH,
  filter: { cluster: 0 },
  isFleet: false,
  tab: "Findings",
  fleetOrder: { by: "severity", descending: true },
  offsetMinutes: 0,
  requestOrder: { by: "duration", descending: true },
  grouping: "resource",
  groupOrder: { by: "working", descending: true },
});

export function changeView(change: Partial<ViewState>): void {
  const room = change.tab && change.tab !== state.value.tab ? 0 : state.value.room;
  state.value = { ...state.value, room, ...change };
}

/** What reads one part is redrawn only when that part changes. */
function part<K extends keyof ViewState>(key: K): ReadonlySignal<ViewState[K]> {
  return computed(() => state.value[key]);
}

export const filter = part("filter");
export const isFleet = part("isFleet");
export const tab = part("tab");
export const fleetOrder = part("fleetOrder");
export const colouring = part("colouring");
export const wantedLogRow = part("wantedLogRow");
export const offsetMinutes = part("offsetMinutes");
export const room = part("room");
export const requestOrder = part("requestOrder");
export const grouping = part("grouping");
export const groupOrder = part("groupOrder");
export const logFilter = part("logFilter");
export const comparison = part("comparison");
export const details = computed(() => {
  const { opened } = state.value;
  return opened?.cluster === filter.value.cluster ? opened.view : undefined;
});

export const dialog = signal<"export" | "keys" | undefined>();
/** Whether the first plot of the current analysis is on screen. */
export const isPlotted = signal(false);

export function markPlotted(): void {
  isPlotted.value = true;
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (prefersDark.matches ? "dark" : "light");
const theme = signal(systemTheme());
prefersDark.addEventListener("change", () => {
  theme.value = systemTheme();
});

/** What the engine is told with every question. */
export const viewOptions = computed<ViewOptions>(() => ({
  filter: filter.value,
  clock: { offset_minutes: offsetMinutes.value },
  theme: theme.value,
  room: room.value,
}));

export function showDetails(view: View | undefined): void {
  changeView({ opened: view && { cluster: filter.value.cluster, view } });
}

export function startAfresh(home: Place): void {
  changeView({ ...FRESH, ...home });
}
