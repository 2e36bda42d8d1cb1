import type { Action } from "../../wasm/etcdscope.js";
import { remove } from "../loading/load.ts";
import { changeFilter, setFilter } from "./filter.ts";
import { logFilter, showDetails } from "./view.ts";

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
    case "remove":
      remove(action.origin);
      break;
    case "show_message":
      logFilter.value = {
        ...logFilter.value,
        message: logFilter.value.message === action.name ? undefined : action.name,
      };
      break;
  }
}
