#!/usr/bin/env bash
# Finds or installs Rust with the wasm target, wasm-pack and wasm-bindgen, and prints the folders to put first on PATH.
# What it installs goes into the user's cache folder, keyed by version, so that another clone finds it there.
set -euo pipefail
cd "$(dirname "$0")/.."

rust_version=1.96.0
least_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' crate/Cargo.toml)
wasm_pack_version=0.15.1
bindgen_version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
target=wasm32-unknown-unknown
cache=${XDG_CACHE_HOME:-$HOME/.cache}/etcdscope
folders=

fail() { echo "etcdscope: $1" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }
use() { folders=$1:$folders; PATH=$1:$PATH; }
is_at_least() { [ "$(printf '%s\n' "$1" "$2" | sort -V | head -n 1)" = "$2" ]; }
is_rust_recent() { has rustc && is_at_least "$(rustc --version | cut -d' ' -f2)" "$least_rust"; }

has node && has npm && is_at_least "$(node -p process.versions.node)" 20.19 ||
  fail "install Node.js 20.19 or later, with npm (https://nodejs.org)"
has xz || fail "install xz, which packs the engine into the page (Debian: apt-get install xz-utils; macOS: brew install xz)"
has cc || fail "install a C compiler, which Rust links with (Debian: apt-get install build-essential)"

if is_rust_recent && [ -d "$(rustc --print target-libdir --target $target)" ]; then
  :
elif [ -x "$cache/rust-$rust_version/bin/wasm-pack" ]; then
  use "$cache/rust-$rust_version/bin"
elif has micromamba; then
  micromamba create --yes --quiet --prefix "$cache/rust-$rust_version" --channel conda-forge \
    "rust=$rust_version" "rust-std-$target=$rust_version" wasm-pack >&2
  use "$cache/rust-$rust_version/bin"
elif has rustup && is_rust_recent; then
  rustup target add $target >&2
elif has rustup; then
  rustup toolchain install $rust_version --profile default --target $target --no-self-update >&2
  use "$(dirname "$(rustup which --toolchain $rust_version cargo)")"
else
  fail "install Rust $least_rust or later with rustup (https://rustup.rs)"
fi

install() {
  [ -x "$cache/$1-$3/bin/$1" ] || cargo install "$2" --locked --version "$3" --root "$cache/$1-$3" >&2
  use "$cache/$1-$3/bin"
}
has wasm-pack || install wasm-pack wasm-pack $wasm_pack_version
has wasm-bindgen && [ "$(wasm-bindgen --version)" = "wasm-bindgen $bindgen_version" ] ||
  install wasm-bindgen wasm-bindgen-cli "$bindgen_version"

echo "$folders"
