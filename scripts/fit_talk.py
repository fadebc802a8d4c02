"""Rebuilds the shipped sentence scorer: python scripts/fit_talk.py ami.csv.gz"""

import sys
from pathlib import Path

from cutdown.evaluation.talk_data import load_meetings
from cutdown.summary.finders.talk.scoring import MODEL_PATH
from cutdown.training.talk import fit_scorer, save_scorer

meetings = load_meetings(Path(sys.argv[1]))["train"]
provenance = {
    "data": "the training meetings of the AMI corpus (Carletta et al., 2005), CC BY 4.0",
    "labels": "the corpus's own extractive summaries",
    "meetings": len(meetings),
    "command": "python scripts/fit_talk.py ami.csv.gz",
}
save_scorer(*fit_scorer(meetings), MODEL_PATH, provenance)
print(f"Fitted on {len(meetings)} meetings")
