// Builds the crate for the page, with the settings in wasm-pack.toml.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parse } from "smol-toml";

const settings = parse(readFileSync("wasm-pack.toml", "utf8"));
const outDir = resolve(settings["out-dir"]);
const flags = [
  `-Ctarget-feature=${settings["target-features"].join(",")}`,
  // Panic messages name source files, and the page must not tell where it was built.
  `--remap-path-prefix=${process.env.CARGO_HOME ?? `${process.env.HOME}/.cargo`}=cargo`,
];
const options = {
  stdio: "inherit",
  env: { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: flags.join(" ") },
};

const build = ["build", "crate", "--mode", "no-install", "--no-pack", "--target", settings.target, "--out-dir", outDir];
execFileSync("wasm-pack", ["--log-level", "warn", ...build, "--", "--locked"], options);

const wasm = resolve(outDir, "etcdscope_bg.wasm");
execFileSync("node_modules/.bin/wasm-opt", [...settings["wasm-opt"], wasm, "--output", wasm], options);
