"""The transformer's kernels, against its portable form."""

import numpy as np
import paddle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paddle_senti import runtime
from paddle_senti.config import TrainingSettings
from paddle_senti.ops.cpu import products
from paddle_senti.ops.cpu.transformer import rounded_attention, training
from paddle_senti.ops.cpu.transformer.attention import attend
from paddle_senti.ops.transformer import Architecture, Transformer
from paddle_senti.training.fused_optimizers import FusedAdamW
from paddle_senti.training.optimizers import make_optimizer

OPENER = 1
TEXTS = [[5], [40, 3, 33], [1], [17], [70]]


def use(kernels, threads=2):
    runtime.configure(runtime.RuntimeSettings(device="cpu", kernels=kernels, threads=threads))


def transformer(size=128, heads=4, inner=200, activation="gelu", rate=0.0):
    tables = {"words": 50, "positions": 80, "segments": 2, "tasks": 3}
    network = Transformer(Architecture(size, inner, heads, 2, tables, activation, 1e-12, OPENER, 2), rate)
    random = np.random.default_rng(0)
    for name, weight in network.named_parameters():
        mean = float("norm" in name and name.endswith("weight"))
        weight.set_value(random.normal(mean, size**-0.5, weight.shape).astype(np.float32))
    return network


def inputs(texts):
    """For texts given as their windows' lengths."""
    random, lengths = np.random.default_rng(1), np.array(list(map(sum, texts)))
    pieces, segments = (random.integers(*span, (len(texts), lengths.max())) for span in ((2, 50), (0, 2)))
    for row, windows in enumerate(texts):
        pieces[row, np.cumsum([0, *windows[:-1]])] = OPENER
    places = random.integers(0, lengths[:, None], (len(texts), 6))
    return [paddle.to_tensor(array) for array in (pieces, segments, lengths, places)]


def predicted(network, batch):
    with paddle.no_grad():
        means, states = network(*batch)
    return np.concatenate([means.numpy()[:, None], states.numpy()], axis=1)


def loss_of(network, batch):
    paddle.seed(3)
    random = np.random.default_rng(2)
    return sum(
        (part * paddle.to_tensor(random.standard_normal(part.shape, np.float32))).sum() for part in network(*batch)
    )


def gradients(network, batch):
    network.clear_gradients()
    loss_of(network, batch).backward()
    return {name: weight.grad.numpy() for name, weight in network.named_parameters() if weight.trainable}


def assert_close(found, expected, share):
    """A softmax cancels the keys' bias, so its gradient is all rounding."""
    for name in (name for name in expected if "k_proj.bias" not in name):
        assert np.linalg.norm(found[name] - expected[name]) <= share * np.linalg.norm(expected[name]) + 1e-4, name


@settings(max_examples=12)
@given(
    texts=st.lists(st.lists(st.integers(1, 70), min_size=1, max_size=3), min_size=1, max_size=5),
    shape=st.sampled_from([(32, 2, 48, "gelu"), (78, 3, 100, "relu"), (128, 2, 256, "gelu")]),
    threads=st.integers(1, 3),
)
def test_in_float32_the_kernels_equal_the_portable_form(texts, shape, threads):
    network, batch = transformer(*shape), inputs(texts)
    use("portable")
    states, expected = predicted(network, batch), gradients(network, batch)
    use("float32", threads)
    np.testing.assert_allclose(predicted(network, batch), states, atol=2e-5)
    assert_close(gradients(network, batch), expected, 1e-4)


def test_low_precision_is_close_and_ignores_a_texts_neighbours():
    network, batch = transformer(), inputs(TEXTS)
    use("portable")
    exact, expected = predicted(network, batch), gradients(network, batch)
    use("auto")
    assert_close(gradients(network, batch), expected, 0.02)
    together = predicted(network, batch)
    assert (1e-4 if products.for_prediction() == products.INT8 else 0) < np.abs(together - exact).max() < 0.1
    for row in range(len(TEXTS)):
        np.testing.assert_array_equal(predicted(network, [part[row : row + 1] for part in batch])[0], together[row])


@pytest.mark.parametrize("kept", [training.MOST_KEPT, 100_000], ids=["whole", "in blocks"])
def test_dropouts_gradient_is_that_of_its_own_mask(monkeypatch, kept):
    monkeypatch.setattr(training, "MOST_KEPT", kept)
    use("float32")
    network, batch = transformer(rate=0.3), inputs(TEXTS)
    found = gradients(network, batch)
    assert_close(gradients(network, batch), found, 0)
    for name, weight in network.named_parameters():
        if name.endswith(("words.weight", "0.self_attn.q_proj.weight", "0.self_attn.v_proj.weight", "1.linear1.bias")):
            start, length, losses = weight.numpy(), np.linalg.norm(found[name]), []
            for step in (0.01, -0.01, 0):
                weight.set_value(start + np.float32(step / length) * found[name])
                losses.append(loss_of(network, batch).item())
            assert (losses[0] - losses[1]) / 0.02 == pytest.approx(length, rel=0.01), name


def test_dropout_keeps_the_mean_and_drops_its_share():
    values = np.ones((400, 250), np.float32)
    training.drop(values, 0.2, 7, 0, values)
    assert np.unique(values).tolist() == [0, 1.25]
    assert (values == 0).mean() == pytest.approx(0.2, abs=0.005)
    for axis in (0, 1):
        assert abs(np.corrcoef(values.ravel(), np.roll(values, 1, axis).ravel())[0, 1]) < 0.015


@pytest.mark.parametrize("frozen", ["encoder.layers.0.", ("embeddings.", "encoder.layers.0.")])
def test_freezing_the_lowest_layer_leaves_the_other_gradients_as_they_are(frozen):
    use("float32")
    network, batch = transformer(), inputs(TEXTS)
    whole = gradients(network, batch)
    for name, weight in network.named_parameters():
        weight.trainable = not name.startswith(frozen)
    assert_close(whole, gradients(network, batch), 0)


def test_two_passes_before_a_step_add_up():
    network, batch = transformer(), inputs(TEXTS)
    once = gradients(network, batch)
    for weight in network.parameters():
        weight.clear_gradient(False)
    loss_of(network, batch).backward()
    (loss_of(network, batch) + loss_of(network, batch)).backward()
    assert_close({name: weight.grad.numpy() / 3 for name, weight in network.named_parameters()}, once, 1e-6)


@pytest.mark.parametrize("change", ["one number", "sgd", "adamw"])
def test_packed_weights_follow_every_change(change):
    network, batch = transformer(), inputs(TEXTS)
    weight = network.encoder["layers"][1].linear1.weight
    gradients(network, batch)
    before = predicted(network, batch)
    if change == "one number":
        values = weight.numpy()
        values[3, 5] = 9
        weight.set_value(values)
    else:
        make = {"sgd": paddle.optimizer.SGD(0.01, [weight]), "adamw": FusedAdamW(0.01, [weight], 0, None)}
        make[change].step()
    fresh = transformer()
    fresh.set_state_dict(network.state_dict())
    assert np.abs(predicted(network, batch) - before).max() > 0.01
    np.testing.assert_array_equal(predicted(network, batch), predicted(fresh, batch))


def test_a_piece_beyond_the_table_is_refused():
    batch = inputs(TEXTS)
    with pytest.raises(ValueError, match="beyond the encoder's table"):
        predicted(transformer(), [batch[0] + 40, *batch[1:]])


def optimizer_run(kernels, steps, resume_from=None, sparse=False, name="adamw"):
    use(kernels)
    with paddle.utils.unique_name.guard():
        paddle.seed(0)
        body, head = paddle.nn.Embedding(9, 70), paddle.nn.Linear(70, 3)
        body.weight.optimize_attr["sparse"] = sparse
        recipe = TrainingSettings(optimizer=name, body_learning_rate=0.0005, weight_decay=0.3, clip_norm=1)
        optimizer, weights = (
            make_optimizer(recipe, body.parameters(), head.parameters()),
            [body.weight, *head.parameters()],
        )
        if resume_from:
            for weight, values in zip(weights, resume_from[0], strict=True):
                weight.set_value(values)
            optimizer.set_state_dict({name: paddle.to_tensor(array) for name, array in resume_from[1].items()})
        for step in steps:
            optimizer.set_lr(0.01 * (step + 1))
            (head(body(paddle.to_tensor([step, 7]))) ** 2).sum().backward()
            optimizer.step()
            optimizer.clear_grad()
    return [weight.numpy() for weight in weights], {
        name: value.numpy() for name, value in optimizer.state_dict().items()
    }


def test_the_fused_adamw_is_paddles_and_takes_over_its_state():
    expected, state = optimizer_run("portable", range(5))
    for found, own_state in (
        optimizer_run("auto", range(5)),
        optimizer_run("auto", range(2, 5), optimizer_run("portable", range(2))),
    ):
        assert own_state.keys() == state.keys()
        for ours, paddles in zip(found, expected, strict=True):
            np.testing.assert_allclose(ours, paddles, atol=2e-6)


def test_the_fused_rmsprop_is_paddles_and_they_take_over_each_others_state():
    expected, _ = optimizer_run("portable", range(5), name="rmsprop")
    for first, then in (("auto", "portable"), ("portable", "auto")):
        found, _ = optimizer_run(then, range(2, 5), optimizer_run(first, range(2), name="rmsprop"), name="rmsprop")
        for ours, paddles in zip(found, expected, strict=True):
            np.testing.assert_allclose(ours, paddles, atol=1e-5)


def test_sparse_updates_leave_unread_rows_alone():
    start, moved = (optimizer_run("auto", steps, sparse=True)[0][0] for steps in ([], [0, 1]))
    assert np.flatnonzero((start != moved).any(axis=1)).tolist() == [0, 1, 7]


@pytest.mark.skipif(not rounded_attention.IS_AVAILABLE, reason="needs products of 16-bit integers")
@given(length=st.integers(1, 512), size=st.sampled_from([16, 26, 32, 64]), spread=st.sampled_from([0.0, 0.1, 1, 3]))
def test_attention_in_integers_is_close_to_that_in_floats(length, size, spread):
    inputs = tuple(np.random.default_rng(length).normal(0.5, spread, (3, length + 2, 2 * size)).astype(np.float32))
    exact, rounded = np.zeros((2, length + 2, 2 * size), np.float32)
    attend(inputs, np.array([1, length + 1]), 2, (0.0, 0), exact)
    rounded_attention.attend_rounded(inputs, 1, length, 2, rounded)
    np.testing.assert_allclose(rounded, exact, atol=0.01 * np.abs(exact).max())
