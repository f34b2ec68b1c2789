"""Each model's own device, threads and kernels, and what becomes of them in other processes."""

import multiprocessing
import pickle

import pytest

import paddle_senti
from paddle_senti import runtime
from paddle_senti.core import threads


def settings_at_work(predictor, monkeypatch):
    """The threads and the kernels that the predictor's network finds when it runs."""
    seen, infer = set(), predictor.model.network.infer

    def watched(*inputs):
        seen.add((threads.count(), runtime.uses_kernels()))
        return infer(*inputs)

    monkeypatch.setattr(predictor.model.network, "infer", watched)
    predictor.predict("good")
    return seen


def test_each_model_keeps_its_own_settings(run, monkeypatch):
    default = threads.count()
    first = paddle_senti.load(run, threads=1, kernels="portable")
    second = paddle_senti.load(run, threads=3)
    copy = pickle.loads(pickle.dumps(first))
    third = paddle_senti.load(run)
    assert settings_at_work(first, monkeypatch) == {(1, False)}
    assert settings_at_work(second, monkeypatch) == {(3, True)}
    assert settings_at_work(copy, monkeypatch) == {(1, False)}
    assert settings_at_work(third, monkeypatch) == {(default, True)}
    assert (threads.count(), runtime.uses_kernels()) == (default, True)


def test_shared_threads_see_their_callers_settings():
    with runtime.applied(runtime.RuntimeSettings(threads=3, kernels="portable")):
        seen = threads.spread(lambda _: (threads.count(), runtime.uses_kernels()), range(2))
    assert seen == [(3, False)] * 2


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.parametrize("first", ["joblib", "joblib, paddle"])
def test_a_forked_pool_after_a_prediction(python, run, monkeypatch, first):
    monkeypatch.delenv("KMP_INIT_AT_FORK")
    script = f"""
import {first}, multiprocessing, paddle_senti

ways = [{{}}, {{"kernels": "portable"}}, {{"engine": "inference"}}]
models = [paddle_senti.load({str(run)!r}, threads=2, **way) for way in ways]

def predict(index):
    records = models[index].predict(["the plot was dull " * 50] * 50)
    return [record["label"] for record in records]

expected = [predict(index) for index in range(3)]
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map_async(predict, range(3)).get(60) == expected, predict(1) == expected[1])
"""
    result = python("-c", script)
    assert result.stdout == "True True\n", result.stderr
