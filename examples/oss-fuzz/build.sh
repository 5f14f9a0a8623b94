#!/bin/bash
# Builds each fuzz target so that it crashes on a finding outside the baseline, with its seeds and a dictionary.
set -euo pipefail

URLDIFF_ABORT_ON_NEW=1 cargo fuzz build -O "$@"
# A target looks for the catalog beside itself.
cp -r reports "$OUT"
for target in $(cargo fuzz list); do
  cp "${CARGO_TARGET_DIR:-target}/$(uname -m)-unknown-linux-gnu/release/$target" "$OUT"
  cp src/operations/generator/url.dict "$OUT/$target.dict"
  [ ! -d "corpus/findings/$target" ] || python3 -m zipfile -c "$OUT/${target}_seed_corpus.zip" "corpus/findings/$target"
done
