"""Other tools doing the nearest job: python bench/peers.py NAME VIDEO...

`scenedetect` and `mediapipe` need an environment of their own, as MediaPipe pins old libraries.
"""

import sys


def scenedetect(paths: list[str]) -> None:
    from scenedetect import ContentDetector, detect

    for path in paths:
        detect(path, ContentDetector())


def mediapipe(paths: list[str]) -> None:
    import cv2
    from mediapipe.python.solutions.pose import Pose

    with Pose(model_complexity=1) as pose:
        for path in paths:
            capture = cv2.VideoCapture(path)
            while (frame := capture.read()[1]) is not None:
                pose.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))


def inception(paths: list[str]) -> None:
    import av
    import numpy as np
    import timm
    import torch

    network = timm.create_model("inception_v3.tv_in1k", pretrained=True, num_classes=0).eval()
    for path in paths:
        with av.open(path) as container, torch.inference_mode():
            frames = [
                f.to_ndarray(width=299, height=299, format="rgb24")
                for f in container.decode(video=0)
            ]
            for batch in torch.from_numpy(np.array(frames)).split(8):
                network(batch.permute(0, 3, 1, 2) / 127.5 - 1)


if __name__ == "__main__":
    {peer.__name__: peer for peer in (scenedetect, mediapipe, inception)}[sys.argv[1]](sys.argv[2:])
