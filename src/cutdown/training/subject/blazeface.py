"""MediaPipe's full-range BlazeFace (Apache-2.0), from LiteRT's format to ONNX.

So it runs on every platform, and on a picture of any size whose sides are multiples of 32.
"""

from typing import Any

import numpy as np
import onnx
import torch
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from torch import Tensor, nn
from torch.nn import functional

from cutdown.training.export import model_card, to_onnx
from cutdown.training.subject.halving import halved

IN_WHEEL = "mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite"

_OPERATORS = schema.BuiltinOperator
_UNPACKING = (_OPERATORS.DEQUANTIZE, _OPERATORS.DENSIFY)


class BlazeFace(nn.Module):
    def __init__(self, content: bytes) -> None:
        super().__init__()
        model = schema.ModelT.InitFromPackedBuf(content, 0)
        self._graph = model.subgraphs[0]
        codes = [max(own.builtinCode, own.deprecatedBuiltinCode) for own in model.operatorCodes]
        steps = [(codes[operator.opcodeIndex], operator) for operator in self._graph.operators]
        self._steps = [(code, operator) for code, operator in steps if code not in _UNPACKING]
        # One run unpacks the sparse weights.
        interpreter = Interpreter(
            model_content=content,
            experimental_preserve_all_tensors=True,
            experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
        )
        interpreter.allocate_tensors()
        interpreter.invoke()
        self._constants = {
            int(number): np.array(interpreter.get_tensor(number))
            for _, operator in self._steps
            for number in operator.inputs[1:]
        }

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """From RGB bytes. For each cell of 4 × 4 pixels: a face's logit, and its box in pixels."""
        values = {int(self._graph.inputs[0]): pictures.permute(0, 3, 1, 2) / 127.5 - 1}
        for code, operator in self._steps:
            answer = self._answer(code, operator, values)
            is_rectified = getattr(operator.builtinOptions, "fusedActivationFunction", 0)
            values[int(operator.outputs[0])] = answer.relu() if is_rectified else answer
        boxes, logits = (values[int(number)] for number in self._graph.outputs)
        return logits[:, 0], boxes[:, :4]

    def _answer(self, code: int, operator: Any, values: dict[int, Tensor]) -> Tensor:
        first, *others = map(int, operator.inputs)
        given, options = values[first], operator.builtinOptions
        match code:
            case _OPERATORS.ADD:
                return given + values[others[0]]
            case _OPERATORS.PAD:
                return functional.pad(given, self._constants[others[0]][[2, 1]].ravel().tolist())
            case _OPERATORS.CONV_2D | _OPERATORS.DEPTHWISE_CONV_2D:
                weights, bias = (self._constants[number] for number in others)
                is_depthwise = code == _OPERATORS.DEPTHWISE_CONV_2D
                weights = weights.transpose((3, 0, 1, 2) if is_depthwise else (0, 3, 1, 2)).copy()
                groups = len(weights) if is_depthwise else 1
                return functional.conv2d(
                    given, torch.tensor(weights), torch.tensor(bias), options.strideH, groups=groups
                )
            case _OPERATORS.RESIZE_BILINEAR:
                return functional.interpolate(given, scale_factor=2, mode="bilinear")
            case _OPERATORS.DEPTH_TO_SPACE:
                # LiteRT keeps the channels of one place together, and PyTorch the places.
                by_channel = given.unflatten(1, (options.blockSize**2, -1)).transpose(1, 2)
                return functional.pixel_shuffle(by_channel.flatten(1, 2), options.blockSize)
            case _OPERATORS.RESHAPE:
                return given
        raise ValueError(f"BlazeFace has no operator with the code {code}")


def export_faces(content: bytes) -> onnx.ModelProto:
    card = model_card("faces", "pixels", {"origin": IN_WHEEL, "licence": "Apache-2.0"})
    example = {"pictures": torch.zeros((1, 192, 320, 3), dtype=torch.uint8)}
    return halved(to_onnx(BlazeFace(content), example, {"pictures": (1, 2)}, card))
