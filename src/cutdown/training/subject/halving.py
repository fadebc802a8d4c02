"""Stores a model's weights in sixteen bits. ONNX Runtime widens them once, as it loads them."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def halved(model: onnx.ModelProto) -> onnx.ModelProto:
    for tensor in model.graph.initializer:
        if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) > 1:
            name, stored_name = tensor.name, f"{tensor.name}.half"
            weights = numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(weights, stored_name))
            widen = helper.make_node("Cast", [stored_name], [name], to=TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    return model
