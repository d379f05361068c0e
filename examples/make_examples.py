"""Export the example models with PyTorch. Their weights are random.

tests/reference/py examples/make_examples.py
"""

import re
from pathlib import Path

import numpy as np
import onnx
import torch
from make_models import adapt_onnxscript
from onnx import numpy_helper
from torch import nn

HERE = Path(__file__).parent


class Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(channels, channels, 3, padding=1)
        self.second = nn.Conv2d(channels, channels, 3, padding=1)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.relu(x + self.second(torch.relu(self.first(x))))


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(3, 8, 3, stride=2)
        self.block = Block(8)
        self.head = nn.Linear(8, 10)

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        features = self.block(nn.functional.gelu(self.stem(image)))
        logits: torch.Tensor = self.head(features.mean((2, 3)))
        return logits


class Encoder(nn.Module):
    def __init__(self, width: int = 16) -> None:
        super().__init__()
        self.words = nn.Embedding(100, width)
        self.positions = nn.Parameter(torch.randn(64, width))
        self.norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.mlp = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        x: torch.Tensor = self.words(tokens) + self.positions[: tokens.shape[1]]
        q, k, v = self.qkv(self.norm(x)).unflatten(-1, (3, 2, -1)).permute(2, 0, 3, 1, 4)
        x = x + nn.functional.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)
        x = x + self.mlp(x)
        return x


def export(module: nn.Module, sample: torch.Tensor, axes: dict[int, str], output: str, opset: int) -> onnx.ModelProto:
    program = torch.onnx.export(
        module.eval(), (sample,), dynamic_shapes=(axes,), output_names=[output], opset_version=opset, verbose=False
    )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    for node in model.graph.node:
        for entry in node.metadata_props:
            # Stack traces hold absolute paths, which say nothing on another machine.
            entry.value = re.sub(r'File "[^"]*?(site-packages/|examples/)', r'File "\1', entry.value)
    return model


def replace_weight(model: onnx.ModelProto, name: str, weight: np.ndarray) -> None:
    next(t for t in model.graph.initializer if t.name == name).CopyFrom(numpy_helper.from_array(weight, name))
    for info in [info for info in model.graph.value_info if info.name == name]:
        model.graph.value_info.remove(info)


def break_by_editing(model: onnx.ModelProto) -> None:
    """Three edits of the kind that people make to an exported file."""
    model.opset_import[0].version = 18  # To please an older runtime.
    replace_weight(model, "block.second.weight", np.zeros((8, 16, 3, 3), np.float32))  # From a wider checkpoint.
    replace_weight(model, "head.bias", np.zeros(10))  # NumPy's default type is double.


def main() -> None:
    adapt_onnxscript()
    torch.manual_seed(0)
    classifier = export(Classifier(), torch.zeros(2, 3, 32, 32), {0: "batch", 2: "height", 3: "width"}, "logits", 20)
    onnx.save(classifier, HERE / "classifier.onnx")
    break_by_editing(classifier)
    onnx.save(classifier, HERE / "broken.onnx")
    tokens = torch.zeros(2, 8, dtype=torch.int64)
    onnx.save(export(Encoder(), tokens, {0: "batch", 1: "sequence"}, "hidden", 23), HERE / "encoder.onnx")


if __name__ == "__main__":
    main()
