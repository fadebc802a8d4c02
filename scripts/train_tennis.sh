#!/usr/bin/env bash
# Rebuilds the shipped tennis model: scripts/train_tennis.sh DATA
set -euo pipefail
data=$(realpath "$1")
# Five of TVSum's ten categories. `cutdown benchmark rallies` counts false strokes on the rest.
background=()
for number in $(seq 25); do background+=(--background "$data/tvsum/videos/video_$number.mp4"); done
background+=(--background "$data/videos/people_indoors.mp4")

folder=$(mktemp -d)
{
    echo "video,contact_seconds,label,player,hand,group"
    awk -F, -v OFS=, -v videos="$data/tennis/rallies/" \
        'NR > 1 { print videos $1, $4, $5, $2, $3, "" }' "$data/tennis/rallies/strokes.csv"
    # Six of the ten pickleball clips; the benchmark grades the rest. Their marks give only a side.
    tr -d '\r' < "$data/real/pickleball_strokes.csv" | awk -F, -v OFS=, -v videos="$data/real/racket/" \
        '$1 ~ /_(8|9|11|12|23|24)\.mp4$/ {
            print videos $1, $2, ($3 == "serve" ? $3 : $3 "_side"), "near", "right", "video " $1
        }'
} > "$folder/marks.csv"

cutdown train "$data/tennis/clips" -o "$folder/tennis.onnx" --features pose \
    --marked "$folder/marks.csv" "${background[@]}"
mv "$folder/tennis.onnx" "$(dirname "$0")/../src/cutdown/weights/"
