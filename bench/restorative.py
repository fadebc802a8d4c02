"""The restorative score beside a plain loop over Algorithm 1, and KTS, on one core."""

import os
import timeit
from functools import partial

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

from cutdown.models.runtime import load_model
from cutdown.rs_sum.kts import change_points
from cutdown.rs_sum.restorative import MASKED, PAPER_ROUNDS, ROUNDS, restorative_scores
from cutdown.rs_sum.splits import segments
from cutdown.threads import limit_cores

random, model = np.random.default_rng(0), load_model("rs-sum")
features = random.random((1280, 1280), np.float32)


def plain_loop() -> np.ndarray:
    counter, importance = np.zeros((2, len(features)))
    for segment in segments(len(features), 128):
        original = features[segment]
        for _ in range(PAPER_ROUNDS):
            slots = np.where(
                random.random((1, len(segment))) < 0.85, MASKED, np.arange(len(segment))
            )
            restored = model.run(
                frames=original, slots=slots, counts=np.ones(slots.shape, np.float32)
            )[0][0]
            cosine = (
                np.vecdot(original, restored)
                / np.linalg.norm(original, axis=1)
                / np.linalg.norm(restored, axis=1)
            )
            score = 1 / (1 + np.exp((1 - cosine).mean() + np.abs(original - restored).mean()))
            for frame, slot in zip(segment, slots[0], strict=True):
                if slot != MASKED:
                    counter[frame] += 1
                    importance[frame] += score
    return importance / np.maximum(counter, 1)


limit_cores(1)
plain = min(timeit.repeat(plain_loop, number=1, repeat=3))
for rounds in (PAPER_ROUNDS, ROUNDS):
    ours = min(timeit.repeat(partial(restorative_scores, model, features, rounds=rounds), number=1))
    print(f"{rounds} rounds: {plain / ours:.1f} times cheaper than the plain loop's {plain:.2f} s")
for hours in (1, 10):
    shots = np.repeat(random.normal(0, 0.1, (hours * 720, 64)), 10, axis=0)
    seconds = timeit.timeit(
        lambda shots=shots: change_points(shots + random.normal(0, 0.02, shots.shape)), number=1
    )
    print(f"KTS on {hours} h at two samples a second: {seconds:.2f} s")
