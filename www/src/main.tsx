import { render } from "preact";
import { App } from "./components/App.tsx";
import { listenForFiles } from "./loading/intake.ts";
import { holdsOwnFiles, warmUp } from "./loading/load.ts";
import { listenForKeys } from "./state/keys.ts";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/charts.css";
import "./styles/blocks.css";

render(<App />, document.body.appendChild(document.createElement("div")));
listenForFiles();
listenForKeys();
addEventListener("beforeunload", (event) => {
  if (holdsOwnFiles()) event.preventDefault();
});
warmUp();
