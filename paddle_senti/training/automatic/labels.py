"""One label for each text: the encoder, the n-gram model or their blend, whichever does best on held-out rows."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import paddle
import safetensors.numpy

from paddle_senti.arrays import Floats, Ints
from paddle_senti.config import Config
from paddle_senti.core import files
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.corpus import texts_of
from paddle_senti.dataset.splits import hold_out
from paddle_senti.document import Document
from paddle_senti.heads.label import class_weights
from paddle_senti.heads.metrics import label_metrics
from paddle_senti.models.encoder.with_ngrams import USUAL_SCALES
from paddle_senti.store.model import Model
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.tables.writers import write_records
from paddle_senti.training import starting
from paddle_senti.training.automatic import sentiments
from paddle_senti.training.automatic.budget import Budget, for_epochs, mean_pieces
from paddle_senti.training.automatic.choosing import Calibrated, best_of, calibrated
from paddle_senti.training.automatic.head_solver import SHARPNESSES, HeadSolver, HeadWeights
from paddle_senti.training.automatic.ngrams import LinearPart, blend_of
from paddle_senti.training.learning import Learnt
from paddle_senti.training.loop import fit
from paddle_senti.training.preparation import Prepared

_FOLDS, _DEAR_FOLDS = 5, 3
_FEWEST_FOLDED = 10
_FEWEST_READ, _MOST_READ = 200, 4000
_ENOUGH_DEV = 150  # rows, to choose and calibrate on
_FEWEST_EPOCHS = 2
_ENOUGH_TO_TUNE = 1000  # rows, if there is no time for those epochs
_MOST_WEIGHT = 3.0  # for a rare class. More finds more of it, but gains no F1 and spoils the probabilities
_TRUST = {"head": 1.0, "body": 0.6}  # the usual scale of their logits: a fine-tuned body is too sure
_NO_ROWS = np.zeros(0, np.int64)
_TITLES = {"ngrams": "the n-gram model", "encoder": "the encoder", "blend": "the blend of both"}


class LabelLearner:
    """Rows are counted in `documents`, which are the training and development splits together."""

    def __init__(self, start: Model, budget: Budget, prepared: Prepared, settings: Config, run: RunFolder) -> None:
        self._start, self._prepared, self._settings, self._run = start, prepared, settings, run
        corpus = prepared.corpus
        self._labels, pool = list(corpus.labels["label"]), [*corpus.train, *corpus.dev]
        pieces = mean_pieces(start.featurizer, pool)
        budget = budget.after_reading(0 if settings.data.test_file else len(corpus.test) * pieces)

        # The head is solved, and the models are compared, on the first `count` rows. All else learns from every row.
        count = min(len(pool), int(np.clip(budget.readable / pieces, _FEWEST_READ, _MOST_READ)))
        order = np.random.default_rng(settings.seed).permutation(len(pool))
        if settings.data.dev_file:
            is_dev = order >= len(corpus.train)
            order = np.concatenate([order[is_dev][: count // 3], order[~is_dev], order[is_dev][count // 3 :]])
        self._documents, self._read = [pool[row] for row in order], np.arange(count)
        self._classes = np.array([self._labels.index(str(document.label)) for document in self._documents])
        self._loss_weights = class_weights(self._classes, len(self._labels), settings.training.max_imbalance)
        self._weights = self._loss_weights.clip(max=_MOST_WEIGHT)
        # A kept label that has no rows would be learnt never to occur, by all but the solved head.
        self._lacks_a_label = len(set(self._classes.tolist())) < len(self._labels)

        dev = np.flatnonzero(order[:count] >= len(corpus.train))
        self._folds, self._epochs = self._plan(budget.after_reading((count + len(dev)) * pieces), pieces, dev)
        self._held = np.concatenate([_NO_ROWS, *self._folds])
        self._solver = HeadSolver(start, texts_of(self._documents[:count]))
        self._meanings = sentiments.meanings(
            self._labels, self._classes[:count], start.labels["label"], self._solver.ready_chances
        )

    def _plan(self, budget: Budget, pieces: float, dev: Ints) -> tuple[list[Ints], float]:
        """The rows that are held out in turn, and the epochs for the encoder's body, which are 0 if time is short."""
        read, rows = self._documents[: len(self._read)], len(self._documents)
        if self._lacks_a_label:
            return _folds(read, _FOLDS), 0
        is_given = bool(self._settings.data.dev_file and len(dev))
        if not is_given and len(dev) < _ENOUGH_DEV:
            epochs, folds = budget.epochs(self._settings, rows * _DEAR_FOLDS, pieces), _folds(read, _DEAR_FOLDS)
            if folds and epochs >= _FEWEST_EPOCHS:
                return folds, epochs
            parts = _folds(read, max(4, len(read) // _ENOUGH_DEV)) if len(read) >= 2 * _ENOUGH_DEV else []
            dev = parts[-1] if parts else _NO_ROWS
        epochs = budget.epochs(self._settings, rows - len(dev), pieces)
        if len(dev) and (epochs >= _FEWEST_EPOCHS or epochs * (rows - len(dev)) >= _ENOUGH_TO_TUNE):
            return [dev], epochs
        return [dev] if is_given else _folds(read, _FOLDS), 0

    def learn(self, linear_settings: Config, use: str | None) -> Learnt:
        """`linear_settings` are the n-gram model's. `use` is `encoder` or `blend`, or None for the best."""
        is_alone = use == "encoder" or (self._lacks_a_label and not use)
        linear = None if is_alone else self._linear_part(linear_settings, is_needed=use == "blend")
        if not self._folds:
            model = self._with_head(self._head(self._sharpness, self._read))
            if linear and use:
                linear.solve(without=_NO_ROWS)
                model = blend_of(model, linear.model)
            name = use or "encoder"
            choice = {"model": name, "reason": f"Chose {_TITLES[name]}. There are too few rows to compare models on."}
            return Learnt(model, {"dev": None, "choice": choice, "score": None})

        scores = {"head": self._head_scores[self._sharpness]}
        if self._epochs:
            scores["body"] = self._body_scores()
        depths = {depth: self._calibrated(own, [_TRUST[depth]]) for depth, own in scores.items()}
        depth = best_of(depths)
        candidates = {"encoder": depths[depth]}
        if linear:
            ngrams = np.concatenate([linear.held_out_scores(fold) for fold in self._folds])
            alone = self._calibrated(ngrams, linear.model.network.blend.usual_scales)
            usual = [USUAL_SCALES[0] * _TRUST[depth], *USUAL_SCALES[1:]]
            both = self._calibrated(np.concatenate([scores[depth], ngrams], axis=2), usual)
            candidates = {"ngrams": alone, **candidates, "blend": both}
        # On few rows, a tie says too little to do without the encoder.
        is_sure = len(self._held) >= _ENOUGH_DEV
        name = use or best_of({key: each for key, each in candidates.items() if is_sure or key != "ngrams"})
        model = self._finished(name, depth, candidates[name], linear)

        held, ready = self._held, (self._start.labels["label"], self._solver.ready_chances[self._held])
        rows = self._labels, [self._documents[row].text for row in held], self._classes[held]
        f1 = {key: label_metrics(*rows, each.chances)["macro_f1"] for key, each in candidates.items()}
        method = "cross-validation" if len(self._folds) > 1 else "development"
        score = {"method": method, **sentiments.comparison(*rows, candidates[name].chances, *ready)}
        choice = {"model": name, "reason": self._reason(name, depth, f1, is_asked=bool(use))}
        self._write_held_out(candidates[name].chances.argmax(axis=1))
        return Learnt(model, {"dev": score["after"], "choice": choice, "score": score})

    def _write_held_out(self, guesses: Ints) -> None:
        documents = [self._documents[row] for row in self._held]
        self._run.path.mkdir(exist_ok=True)
        records = (
            {"text": document.text, "label": document.label, "predicted": self._labels[guess]}
            for document, guess in zip(documents, guesses, strict=True)
        )
        write_records(self._run.held_out, records)

    def _linear_part(self, settings: Config, is_needed: bool) -> LinearPart | None:
        try:
            return LinearPart(self._prepared, settings, self._documents)
        except UserError:  # no word is in enough texts
            if is_needed:
                raise
            return None

    def _finished(self, name: str, depth: str, fitted: Calibrated, linear: LinearPart | None) -> Model:
        if name == "encoder" or linear is None:
            model = self._encoder(depth)
            branch = model.heads["label"].network
            HeadWeights.of(branch).rescaled(fitted.scales.item(), fitted.bias).write(branch)
            return model
        linear.solve(without=_NO_ROWS)
        model = blend_of(self._encoder(depth), linear.model) if name == "blend" else linear.model
        model.network.blend.set_state_dict({"scales": fitted.scales, "bias": fitted.bias})
        return model

    def _encoder(self, depth: str) -> Model:
        return self._tuned if depth == "body" else self._with_head(self._head(self._sharpness, self._read))

    def _calibrated(self, scores: Floats, usual_scales: Sequence[float]) -> Calibrated:
        return calibrated(scores, usual_scales, self._classes[self._held], self._weights, not self._lacks_a_label)

    @cached_property
    def _sharpness(self) -> float:
        if not self._folds:
            return SHARPNESSES[0]
        return min(SHARPNESSES, key=lambda sharpness: self._calibrated(self._head_scores[sharpness], [1.0]).loss)

    def _head(self, sharpness: float, rows: Ints) -> HeadWeights:
        return self._solver.solve(sharpness, rows, self._classes[rows], self._weights, self._meanings)

    @cached_property
    def _head_scores(self) -> dict[float, Floats]:
        """For each sharpness, [held-out rows, C, 1] from a new head on the encoder as it is."""

        def logits(sharpness: float, fold: Ints) -> Floats:
            return self._solver.logits(self._head(sharpness, np.setdiff1d(self._read, fold)), sharpness, fold)

        return {each: np.concatenate([logits(each, fold) for fold in self._folds])[:, :, None] for each in SHARPNESSES}

    def _body_scores(self) -> Floats:
        """The same from the fine-tuned encoder. A stopped run keeps those of the folds that it finished."""
        if len(self._folds) == 1:
            return self._scores(self._tuned, self._held)
        scores = []
        for number, fold in enumerate(self._folds, 1):
            if not (file := self._run.checkpoint / f"fold-{number}.safetensors").exists():
                model = self._fine_tuned(fold, None, f"Fold {number} of {len(self._folds)}")
                files.write(file, safetensors.numpy.save({"scores": self._scores(model, fold)}))
            scores.append(safetensors.numpy.load(file.read_bytes())["scores"])
        return np.concatenate(scores)

    @cached_property
    def _tuned(self) -> Model:
        return self._fine_tuned(self._held if len(self._folds) == 1 else _NO_ROWS, self._run, "Training")

    def _fine_tuned(self, without: Ints, run: RunFolder | None, title: str) -> Model:
        """It starts from the solved head, as a random one would first spoil the body (Kumar et al., ICLR 2022)."""
        shift = np.log(self._loss_weights / self._weights)  # the loop weighs rare classes more than the result should
        head = self._head(self._sharpness, np.setdiff1d(self._read, without)).rescaled(1, shift)
        rows = np.setdiff1d(np.arange(len(self._documents)), without)
        with paddle.utils.unique_name.guard():  # so that a checkpoint's names do not depend on the folds before it
            model = self._with_head(head, for_epochs(self._settings, self._epochs, len(rows)))
            fit(model, model.heads.training_splits([self._documents[row] for row in rows]), {}, {}, run, title)
        branch = model.heads["label"].network
        HeadWeights.of(branch).rescaled(1, -shift).write(branch)
        return model

    def _with_head(self, head: HeadWeights, settings: Config | None = None) -> Model:
        model = self._prepared.new_model(settings or self._settings)
        starting.take_weights(model, self._start)
        head.write(model.heads["label"].network)
        return model

    def _scores(self, model: Model, rows: Ints) -> Floats:
        network, branch = model.network, model.heads["label"].network
        features = model.featurizer.encode([self._documents[row].text for row in rows])
        return np.asarray(network.rows_of(features, lambda *inputs: branch(network.read(*inputs))))[:, :, None]

    def _reason(self, name: str, depth: str, f1: dict[str, float], is_asked: bool) -> str:
        scores = ", ".join(f"{_TITLES[key]} {value:.1%}" for key, value in f1.items())
        why = "as you asked" if is_asked else "as no other gave clearly better probabilities for held-out rows"
        reason = f"Chose {_TITLES[name]}, {why}. Macro-F1: {scores}."
        if name == "ngrams":
            return reason
        if depth == "body":
            return f"{reason} The encoder is `reviews`, fine-tuned for {self._epochs:.2g} epochs."
        reason += " The encoder is `reviews`, with its last layer learnt from "
        is_all = len(self._read) == len(self._documents)
        reason += "your rows." if is_all else f"{len(self._read):,} of your rows."
        if self._epochs:
            return f"{reason} Training the layers below did no better."
        return reason + " With more --minutes, the layers below are trained too." * (not self._lacks_a_label)


def _folds(documents: Sequence[Document], count: int) -> list[Ints]:
    """Each has its share of every class, and a text's duplicates stay together. None if there is too little."""
    parts = hold_out(documents, *[1 / count] * (count - 1))
    part_of = {id(document): number for number, part in enumerate(parts) for document in part}
    numbers = np.array([part_of[id(document)] for document in documents])
    folds: list[Ints] = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
    return folds if len(documents) >= _FEWEST_FOLDED and len(folds) > 1 else []
