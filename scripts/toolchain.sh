#!/usr/bin/env bash
# Finds or downloads the Rust of .rust-version with the wasm target, and prints what to put first on PATH.
# micromamba's copy goes into the user's cache folder, so that another clone finds it there.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(cat .rust-version)
target=wasm32-unknown-unknown
cached=${XDG_CACHE_HOME:-$HOME/.cache}/etcdscope/rust-$version

say() { echo "etcdscope: $1" >&2; }
fail() { say "$1"; exit 1; }
has() { command -v "$1" >/dev/null; }
is_at_least() { [ "$(printf '%s\n' "$1" "$2" | sort -V | head -n 1)" = "$2" ]; }
is_ready() { "$@" --version 2>/dev/null | grep -qF " $version " && [ -d "$("$@" --print target-libdir --target $target)" ]; }

{ has node && has npm && is_at_least "$(node -p process.versions.node)" 20.19; } ||
  fail "install Node.js 20.19 or later, with npm (https://nodejs.org)"
has xz || fail "install xz, which packs the engine into the page (Debian: apt-get install xz-utils; macOS: brew install xz)"
has cc || fail "install a C compiler, which Rust links with (Debian: apt-get install build-essential)"

if is_ready "$cached/bin/rustc"; then
  echo "$cached/bin:"
elif is_ready rustc; then
  :
elif has micromamba; then
  say "downloading Rust $version into $cached"
  micromamba create --yes --quiet --prefix "$cached" --channel conda-forge "rust=$version" "rust-std-$target=$version" >&2
  echo "$cached/bin:"
elif has rustup; then
  if ! is_ready rustup run "$version" rustc; then
    say "downloading Rust $version with rustup"
    rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --target $target --no-self-update >&2
  fi
  echo "$(dirname "$(rustup which --toolchain "$version" cargo)"):"
else
  fail "install rustup (https://rustup.rs)"
fi
