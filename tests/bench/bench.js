// node tests/bench/bench.js [FILE]. BROWSER=firefox measures Firefox, and RUNS sets the number of runs.
import { existsSync, mkdirSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { launch } from "../browser/puppeteer.js";
import { duckdb, floor } from "./baselines.js";
import { grow } from "./grow.js";
import { interactions, load } from "./measure.js";

const RUNS = Number(process.env.RUNS ?? 5);
const OWN_INPUT = "target/bench/1000.log";

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
const row = (label, text) => console.log(`${label.padEnd(34)}${text}`);

mkdirSync("target/bench", { recursive: true });
if (!process.argv[2] && !existsSync(OWN_INPUT)) grow(OWN_INPUT, 1000);
const path = resolve(process.argv[2] ?? OWN_INPUT);
const isGzip = path.endsWith(".gz");

const runs = [];
for (let run = 1; run <= RUNS; run++) {
  // A new browser each time, so that no run inherits memory or compiled code.
  const browser = await launch(process.env.BROWSER === "firefox" ? "firefox" : "chrome");
  try {
    // The first reading brings the file into the page cache, for all alike.
    if (run === 1) await floor(browser, path, isGzip);
    const baselines = { floor: await floor(browser, path, isGzip), duckdb: duckdb(path) };
    const { page, addedBytes, ...loaded } = await load(browser, path);
    const measured = { ...baselines, ...loaded, addedBytes: addedBytes(), version: await browser.version() };
    runs.push(
      run < RUNS ? measured : { ...measured, times: await page.evaluate(interactions), usedBytes: addedBytes() },
    );
  } finally {
    await browser.close();
  }
}

const median = (name) =>
  quantile(
    runs.map((run) => run[name]),
    0.5,
  );
const seconds = (name) => `${median(name).toFixed(2)} s  (${runs.map((run) => run[name].toFixed(2)).join(" ")})`;
const megabytes = (bytes) => (Number.isFinite(bytes) ? `${Math.round(bytes / 1e6)} MB` : "not measured on this system");
const { times, usedBytes, version } = runs.at(-1);
console.log(`${megabytes(statSync(path).size)}, ${version}, ${cpus().length} × ${cpus()[0].model}, median of ${RUNS}`);
row("Drop to verdict and first plot", seconds("seconds"));
row("Native DuckDB, one query", `${seconds("duckdb")}  ratio ${(median("seconds") / median("duckdb")).toFixed(2)}`);
row(
  isGzip ? "Inflating alone" : "Reading and counting lines",
  `${seconds("floor")}  ratio ${(median("seconds") / median("floor")).toFixed(2)}`,
);
row(
  "Peak memory added to the tab",
  `${megabytes(median("addedBytes"))}, ${megabytes(usedBytes)} after the actions below`,
);
row("Longest gap of a 20 ms timer", `${Math.round(Math.max(...runs.map((run) => run.longestFreeze)))} ms`);
for (const [kind, values] of Object.entries(times)) {
  const [middle, high, most] = [0.5, 0.95, 1].map((share) => Math.round(quantile(values, share)));
  row(`${kind}, ${values.length} times`, `median ${middle} ms, p95 ${high} ms, max ${most} ms`);
}
