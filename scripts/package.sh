#!/usr/bin/env bash
# Builds the command for a target that this machine can run, and packs it with its manual and completions.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:?usage: package.sh TARGET}
name=etcdscope-$target
program=etcdscope
[[ $target != *windows* ]] || program=etcdscope.exe

cargo build --release --locked --bin etcdscope --target "$target"
rm -rf "target/packages/$name"
mkdir -p "target/packages/$name/completions"
cp "target/$target/release/$program" LICENSE "target/packages/$name"

cd "target/packages/$name"
"./$program" --fail-on serious ../../../tests/fixtures/samples/slow-disk >/dev/null
"./$program" --manual >etcdscope.1
"./$program" --completions bash >completions/etcdscope.bash
"./$program" --completions zsh >completions/_etcdscope
"./$program" --completions fish >completions/etcdscope.fish
"./$program" --completions powershell >completions/_etcdscope.ps1
cd ..
tar -czf "$name.tar.gz" "$name"
