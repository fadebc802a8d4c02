#!/usr/bin/env bash
# Rebuilds the shipped tennis model: scripts/train_tennis.sh DATA
set -euo pipefail
background=(--background "$1/videos/people_indoors.mp4")
for number in $(seq 1 2 50); do background+=(--background "$1/tvsum/videos/video_$number.mp4"); done
folder=$(mktemp -d)
cutdown train "$1/tennis/clips" -o "$folder/tennis.onnx" --features pose "${background[@]}"
mv "$folder/tennis.onnx" "$(dirname "$0")/../src/cutdown/weights/"
