#!/usr/bin/env bash
# Rebuilds the shipped tennis model: scripts/train_tennis.sh DATA [options of `cutdown train`]
set -euo pipefail
data=$(realpath "$1")
# Five of TVSum's ten categories. `cutdown benchmark rallies` counts false strokes on the rest.
background=()
for number in $(seq 25); do background+=(--background "$data/tvsum/videos/video_$number.mp4"); done
background+=(--background "$data/videos/people_indoors.mp4")

# Six of the ten clips; the benchmark grades the rest. Their marks give only a side.
pickleball_marks() {
    tr -d '\r' < "$data/real/pickleball_strokes.csv" | awk -F, -v OFS=, -v videos="$data/real/racket/" \
        '$1 ~ /_(8|9|11|12|23|24)\.mp4$/ {
            print videos $1, $2, ($3 == "serve" ? $3 : $3 "_side"), "near", "right", "video " $1
        }'
}

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
{
    echo "video,contact_seconds,label,player,hand,group"
    awk -F, -v OFS=, -v videos="$data/tennis/rallies/" \
        'NR > 1 { print videos $1, $4, $5, $2, $3, "" }' "$data/tennis/rallies/strokes.csv"
    if [[ -d $data/real/racket ]]; then
        pickleball_marks
    else
        echo "$data/real/racket: is not there, so this model learns no pickleball" >&2
    fi
} > "$folder/marks.csv"

cutdown train "$data/tennis/clips" -o "$folder/tennis.onnx" --features pose \
    --marked "$folder/marks.csv" "${background[@]}" "${@:2}"
mv "$folder/tennis.onnx" "$(dirname "$0")/../src/cutdown/weights/"
