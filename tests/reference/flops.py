"""Do the multiply-adds of `inspect` agree with PyTorch's FlopCounterMode?

    py flops.py [--tool PATH]

A ResNet and a transformer are counted by PyTorch, exported with both exporters, and counted by the tool.
A multiply-add is two of PyTorch's operations.
"""

import argparse
import logging
import tempfile
import warnings
from pathlib import Path

import common
import torch
import torchvision
import transformers
from make_models import adapt_onnxscript
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode


class Encoder(torch.nn.Module):
    def __init__(self):
        super().__init__()
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
        self.bert = transformers.BertModel(transformers.BertConfig(vocab_size=100, **sizes), add_pooling_layer=False)

    def forward(self, tokens):
        return self.bert(tokens).last_hidden_state


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    tool = parser.parse_args().tool
    warnings.simplefilter("ignore")
    logging.disable()
    adapt_onnxscript()
    cases = {
        "resnet18": (torchvision.models.resnet18().eval(), torch.zeros(2, 3, 64, 64)),
        "bert": (Encoder().eval(), torch.zeros(2, 12, dtype=torch.int64)),
    }
    results, misses = [], []
    for name, (module, sample) in cases.items():
        # The counter knows no formula for the CPU's fused attention.
        with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
            module(sample)
        for dynamo, opset in ((False, 17), (True, 23)):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "model.onnx"
                torch.onnx.export(module, (sample,), path, dynamo=dynamo, opset_version=opset, verbose=False)
                cost = common.run_tool(tool, "inspect", path)[1]["models"][0]["cost"]
            results.append(f"{name} at opset {opset} {cost['macs']:,}")
            if 2 * cost["macs"] != counter.get_total_flops() or cost["uncounted_nodes"]:
                misses.append(f"{results[-1]}, and PyTorch counts {counter.get_total_flops() // 2:,}")
    common.conclude(
        f"flops: {len(results) - len(misses)}/{len(results)} agree: {'; '.join(results)}", not misses, misses
    )


if __name__ == "__main__":
    main()
