"""PyTorch's and ONNX Runtime's side of encoder.py."""

import json
import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from encoder_timing import distance, padded, read_job, time_prediction, time_training

os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
SIZES = (256, 1024, 2048)


def torch_side(job, task, contender):
    import torch
    import transformers

    torch.set_num_threads(job["threads"])
    torch.manual_seed(0)
    model = transformers.AutoModel.from_pretrained(job["folder"], add_pooling_layer=False, attn_implementation="sdpa")

    def means(pieces, mask):
        states = model(input_ids=pieces, attention_mask=None if mask.all() else mask).last_hidden_state.float()
        return (states * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True)

    def tensors(rows):
        return [torch.from_numpy(array) for array in padded(rows)]

    @torch.inference_mode()
    def run(pieces, mask):
        return means(pieces, mask).numpy()

    def prepare(rows):
        return partial(run, *tensors(rows))

    if task == "predict":
        model.to(getattr(torch, contender.split()[-1]))
        time_prediction(job, [prepare], SIZES)
        return

    words, head = model.embeddings.word_embeddings.weight, torch.nn.Linear(model.config.hidden_size, 2)
    words.requires_grad = job["words_learn"]
    torch.nn.init.xavier_uniform_(head.weight)  # as Paddle starts it
    weights = [weight for weight in (*model.parameters(), *head.parameters()) if weight.requires_grad]
    groups = [
        {"params": [weight for weight in weights if weight.ndim > 1], "weight_decay": 0.01},
        {"params": [weight for weight in weights if weight.ndim == 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    bfloat16 = torch.autocast("cpu", enabled="bfloat16" in contender)

    def step(rows, labels, rate):
        model.train()
        for group in optimizer.param_groups:
            group["lr"] = rate
        with bfloat16:
            logits = head(means(*tensors(rows)))
        torch.nn.functional.cross_entropy(logits.float(), torch.from_numpy(labels)).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        model.eval()

    @torch.no_grad()
    def predict(rows):
        with bfloat16:
            return head(means(*tensors(rows))).float().numpy()

    with bfloat16:
        error = distance(job, prepare)
    print(json.dumps({"error": error, **time_training(job, step, predict)}))


def onnx_graph(folder, fused_projections):
    """BERT in ONNX Runtime's fused operators, but for SkipLayerNormalization, which is slower than its parts."""
    import onnx
    import safetensors.numpy

    config, nodes, constants = json.loads((folder / "config.json").read_text()), [], []
    stored = {
        name.removeprefix("bert.").replace("gamma", "weight").replace("beta", "bias"): array
        for name, array in safetensors.numpy.load_file(folder / "model.safetensors").items()
    }

    def node(kind, *inputs, outputs=1, **attributes):
        names = []
        for value in inputs:
            if not isinstance(value, str):
                constants.append(onnx.numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(constants)}"))
            names.append(value if isinstance(value, str) else constants[-1].name)
        made = [f"n{len(nodes)}_{place}" for place in range(outputs)]
        domain = "" if kind in ("MatMul", "Add", "LayerNormalization") else "com.microsoft"
        nodes.append(onnx.helper.make_node(kind, names, made, domain=domain, **attributes))
        return made[0] if outputs == 1 else made

    def pair(name):
        return stored[f"{name}.weight"].T, stored[f"{name}.bias"]

    def closing(block, values, residual):
        weight, bias = pair(f"{block}.dense")
        both = node("Add", node("Add", node("MatMul", values, weight), bias), residual)
        return node("LayerNormalization", both, *pair(f"{block}.LayerNorm"), epsilon=config["layer_norm_eps"])

    tables = [stored[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")]
    arguments = ("pieces", "segments", *tables, *pair("embeddings.LayerNorm"), "mask")
    states, lengths = node("EmbedLayerNormalization", *arguments, outputs=2, epsilon=config["layer_norm_eps"])
    heads = config["num_attention_heads"]
    for layer in (f"encoder.layer.{depth}" for depth in range(config["num_hidden_layers"])):
        weights, biases = zip(
            *(pair(f"{layer}.attention.self.{name}") for name in ("query", "key", "value")), strict=True
        )
        if fused_projections:
            mixed = node("Attention", states, np.hstack(weights), np.hstack(biases), lengths, num_heads=heads)
        else:
            projected = [node("MatMul", states, weight) for weight in weights]
            mixed = node("MultiHeadAttention", *projected, np.hstack(biases), lengths, num_heads=heads)
        states = closing(f"{layer}.attention.output", mixed, states)
        weight, bias = pair(f"{layer}.intermediate.dense")
        states = closing(f"{layer}.output", node("BiasGelu", node("MatMul", states, weight), bias), states)

    declare, kinds = onnx.helper.make_tensor_value_info, onnx.TensorProto
    inputs = [declare(name, kinds.INT32, ["texts", "pieces"]) for name in ("pieces", "segments", "mask")]
    graph = onnx.helper.make_graph(nodes, "bert", inputs, [declare(states, kinds.FLOAT, None)], constants)
    operators = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)]
    return onnx.helper.make_model(graph, opset_imports=operators, ir_version=9)


def onnx_side(job):
    import onnx
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = job["threads"]

    def run(session, pieces, mask):
        states = session.run(None, {"pieces": pieces, "segments": pieces * 0, "mask": mask})[0]
        return np.matmul(mask[:, None].astype(np.float32), states)[:, 0] / mask.sum(1, keepdims=True)

    def variant(fused_projections):
        with tempfile.TemporaryDirectory() as folder:
            quantize_dynamic(
                onnx_graph(Path(job["folder"]), fused_projections),
                Path(folder, "int8.onnx"),
                op_types_to_quantize=["MatMul", "Attention"],
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )
            session = onnxruntime.InferenceSession(
                Path(folder, "int8.onnx"),
                options,
                ["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],
            )
        return lambda rows: partial(run, session, *(array.astype(np.int32) for array in padded(rows)))

    time_prediction(job, [variant(True), variant(False)], SIZES)


if __name__ == "__main__":
    job, task, contender = read_job()
    if contender.startswith("ONNX"):
        onnx_side(job)
    else:
        torch_side(job, task, contender)
