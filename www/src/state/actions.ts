import type { Action } from "../../wasm/etcdscope.js";
import { ignoreStop } from "../engine/engine-client.ts";
import { changeFilter, setFilter } from "./filter.ts";
import { engine, remove } from "./load.ts";
import { revealTimeline } from "./scrolling.ts";
import { changeView, filter, logFilter, showDetails, viewOptions, WHOLE_LOG } from "./view.ts";

/** Drops every condition that would hide the lines around a record. The zoom stays if the record is in it. */
async function showInLog(record: number): Promise<void> {
  const { cluster, time } = filter.value;
  for (const wider of [{ cluster, time }, { cluster }]) {
    const row = await engine.value?.call("positionInLog", { ...viewOptions.value, filter: wider }, WHOLE_LOG, record);
    if (row === undefined) continue;
    setFilter(wider);
    changeView({ tab: "Log", logFilter: WHOLE_LOG, wantedLogRow: row });
    return;
  }
}

export function act(action: Action): void {
  switch (action.do) {
    case "filter":
      changeFilter({ [action.facet]: action.value });
      break;
    case "zoom":
      changeFilter({ time: action.span });
      revealTimeline();
      break;
    case "at_least":
      changeFilter({ min_ms: action.ms });
      break;
    case "show_in_log":
      showInLog(action.id).catch(ignoreStop);
      break;
    case "open_request":
      showDetails({ view: "request", id: action.id });
      break;
    case "open_record":
      showDetails({ view: "record", id: action.id });
      break;
    case "open_cluster":
      setFilter({ cluster: action.id });
      scrollTo(0, 0);
      break;
    case "remove":
      remove(action.origin);
      break;
    case "show_message":
      changeView({
        logFilter: {
          ...logFilter.value,
          message: logFilter.value.message === action.name ? undefined : action.name,
        },
      });
      break;
  }
}
