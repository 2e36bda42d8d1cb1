import type { Action } from "../../wasm/etcdscope.js";
import { changeFilter, setFilter } from "./filter.ts";
import { remove } from "./load.ts";
import { changeView, logFilter, showDetails } from "./view.ts";

export function act(action: Action): void {
  switch (action.do) {
    case "filter":
      changeFilter({ [action.facet]: action.value });
      break;
    case "zoom":
      changeFilter({ time: action.span });
      break;
    case "open_request":
      showDetails({ view: "request", id: action.id });
      break;
    case "open_record":
      showDetails({ view: "record", id: action.id });
      break;
    case "open_cluster":
      setFilter({ cluster: action.id });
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
