#!/usr/bin/env bash
# Rebuilds the shipped tennis model: scripts/train_tennis.sh DATA
set -euo pipefail
# Five of TVSum's ten categories. `cutdown benchmark rallies` counts false strokes on the rest.
background=()
for number in $(seq 25); do background+=(--background "$1/tvsum/videos/video_$number.mp4"); done
background+=(--background "$1/videos/people_indoors.mp4")
folder=$(mktemp -d)
cutdown train "$1/tennis/clips" -o "$folder/tennis.onnx" --features pose \
    --marked "$1/tennis/rallies/strokes.csv" "${background[@]}"
mv "$folder/tennis.onnx" "$(dirname "$0")/../src/cutdown/weights/"
