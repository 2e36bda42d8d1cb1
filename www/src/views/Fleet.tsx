import type { JSX } from "preact";
import type { FleetField, Order } from "../../wasm/etcdscope.js";
import { changeView, fleetOrder, markPlotted } from "../state/view.ts";
import { Blocks } from "./Blocks.tsx";

export function Fleet(): JSX.Element {
  const order = fleetOrder.value;
  return (
    <section class="fleet" aria-label="Overview">
      <Blocks
        view={{ view: "fleet", order }}
        sorting={{ order, onSort: (next) => changeView({ fleetOrder: next as Order<FleetField> }) }}
        onSettled={markPlotted}
      />
    </section>
  );
}
