"""From YAML and `-o` overrides to the typed config."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

import yaml
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, SerializeAsAny, ValidationError, field_validator

from paddle_senti.core.errors import UserError, suggest
from paddle_senti.core.settings import Settings
from paddle_senti.dataset.loading import DataSettings
from paddle_senti.document import Layer
from paddle_senti.features.base import FeatureSettings
from paddle_senti.heads import HEADS
from paddle_senti.models import NETWORKS
from paddle_senti.models.base import NetworkSettings
from paddle_senti.runtime import RuntimeSettings
from paddle_senti.tables.memory import Data, as_source, name_of

Overrides = Mapping[str, Any] | Iterable[str] | None
"""Dotted keys with their values, as a mapping or as `KEY=VALUE` strings."""
Section = TypeVar("Section", bound=Settings)

DEFAULT = "default"
_PACKAGE = Path(__file__).parent
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"  # wheel, checkout


class TrainingSettings(Settings):
    epochs: PositiveInt = 1
    """Passes over the training data, at most."""
    max_steps: PositiveInt | None = None
    """Ends training sooner on a large file."""
    batch_size: PositiveInt = 128
    """Texts a step, over all workers together."""
    optimizer: Literal["adagrad", "adam", "adamw", "rmsprop"] = "adagrad"
    """Paddle's, with its default constants, but rho 0.9 for RMSProp."""
    learning_rate: PositiveFloat = 0.002
    """At the first step."""
    body_learning_rate: PositiveFloat | None = None
    """Another rate for all but the heads, as when they are new and the body is pretrained."""
    weight_decay: float = Field(0.01, ge=0, lt=1)
    """AdamW's. It spares biases and other vectors."""
    decay: Literal["none", "linear"] = "none"
    """`linear` takes the learning rate to zero by the last step."""
    warmup: float = Field(0, ge=0, lt=1)
    """The share of the steps over which the learning rate rises from zero."""
    clip_norm: PositiveFloat | None = None
    """A longer gradient is scaled down to this length."""
    average_from: PositiveInt | None = None
    """From this epoch on, the mean of the epochs' weights is what is scored and kept."""
    keep: Literal["lowest_loss", "best_score", "last"] = "lowest_loss"
    """Which epoch becomes the model, judged on development data."""
    patience: PositiveInt | None = None
    """Stop after so many epochs without a better one."""
    max_imbalance: float | None = Field(2, ge=1)
    """A class more than so many times rarer than the commonest is weighted up to that ratio."""
    reuse_dev: bool = False
    """Once the epoch and the calibration are fixed, solve the linear part again on train and dev together."""
    test_every: PositiveInt | None = None
    """Log the test scores every so many steps, as the book does with 10. They never choose anything."""
    checkpoint_seconds: float = Field(10, ge=0)
    """Time between checkpoints."""


class Lesson(Settings):
    teacher: str
    """A model for the same task, or a config to train if it has not been. Labels that the data lacks are dropped."""
    extractor: str | None = None
    """Finds the aspects to judge, for polarity. A teacher that is a plain classifier judges their clauses."""
    texts: list[str] = Field([])
    """Files of unlabelled reviews, or built-in corpora. By default, the training texts of `data.corpus` or the file."""
    by_sentence: bool = True
    """Label sentences, not whole reviews."""
    by_clause: bool = False
    """Label their clauses."""
    count: PositiveInt = 20_000
    """So many are drawn at random."""
    shortest: PositiveInt = 4
    """Characters; shorter ones are passed over."""
    longest: PositiveInt = 200
    """Characters; longer ones are passed over."""
    confidence: float = Field(0, ge=0, lt=1)
    """A label with a lower probability is dropped."""
    nouns_only: bool = False
    """For Chinese aspects: drop those that are neither noun phrases nor among the corpus's own terms."""


class Config(RuntimeSettings):
    output_dir: Path
    """The run folder. By default `output/` and the config's name or, with no config, the data file's."""
    seed: NonNegativeInt = 0
    """For the first weights, the order of batches and dropout. Splits do not depend on it."""
    init_from: Path | None = None
    """Start from this model's weights. Its features and heads are kept and, if no config is given, its network."""
    init_labels: Literal["keep", "add", "replace"] = "keep"
    """With `init_from`: hold the data to the model's labels, add the data's new ones, or learn the data's afresh."""
    heads: list[str] = Field([])
    """Heads to put on the network's body. One for the same layer as an earlier head takes its place."""
    head_weights: dict[Layer, PositiveFloat] = Field({})
    """A factor for the losses of the head for each layer. By default 1."""
    terms: list[str] = Field([])
    """What the training data allows. The model keeps these, and passes them to models that start or learn from it."""
    data: DataSettings = DataSettings()
    lessons: list[Lesson] = Field([])
    """More training examples, which other models label."""
    features: SerializeAsAny[FeatureSettings]
    model: SerializeAsAny[NetworkSettings]
    training: TrainingSettings = TrainingSettings()

    @field_validator("heads")
    @classmethod
    def _one_for_each_layer(cls, names: list[str]) -> list[str]:
        for name in names:
            if name not in HEADS:
                raise ValueError(f"there is no head '{name}'. {suggest(name, HEADS)}")
        return list({HEADS[name].layer: name for name in names}.values())

    def with_terms(self, terms: Iterable[str]) -> "Config":
        return self.model_copy(update={"terms": list(dict.fromkeys([*self.terms, *terms]))})

    @property
    def layers(self) -> list[Layer]:
        """The layers of a document that this model learns."""
        names = [self.model.head, *self.heads, *self.model.side_heads()]
        return list(dict.fromkeys(HEADS[name].layer for name in names if name))


def load_config(source: str | Path | None, overrides: Overrides = None, data: Data | None = None) -> Config:
    """`source` is a YAML file or the name of one in configs/. `data` replaces its corpus and lessons."""
    data = None if data is None else as_source(data)
    path = find_config(source or DEFAULT)
    try:
        raw = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML in UTF-8: {error}") from None
    if not isinstance(raw, dict):
        raise UserError(f"{path} should hold keys and values, like {CONFIGS / 'imdb_cnn.yaml'}.")
    if data and isinstance(raw.get("data"), dict) and raw["data"].get("corpus"):
        raw.pop("lessons", None)  # their teachers learnt the corpus that is being replaced
    raw.setdefault("output_dir", Path("output", name_of(data) if data and not source else path.stem))
    return parse_config(overridden(overridden(raw, overrides), {"data.file": data} if data else None))


def parse_config(raw: Mapping[str, Any]) -> Config:
    """The network's name decides which keys the `model` and `features` sections take."""
    name = str(raw["model"].get("name")) if isinstance(raw.get("model"), dict) else "None"
    if name not in NETWORKS:
        raise UserError(f"model.name: there is no network '{name}'. {suggest(name, NETWORKS)}")
    network = NETWORKS[name]
    sections: dict[str, type[Settings]] = {
        "model": network,
        "features": network.features,
        "data": DataSettings,
        "training": TrainingSettings,
    }
    keys = [*Config.model_fields, *(f"{title}.{key}" for title, kind in sections.items() for key in kind.model_fields)]
    parsed = {title: validated(kind, raw.get(title) or {}, f"{title}.", keys) for title, kind in sections.items()}
    return validated(Config, {**raw, **parsed}, "", keys)


def validated(kind: type[Section], raw: Any, prefix: str = "", keys: Iterable[str] | None = None) -> Section:
    try:
        return kind.model_validate(raw)
    except ValidationError as error:
        problem = error.errors()[0]
    key = (prefix + ".".join(map(str, problem["loc"]))).rstrip(".")
    if problem["type"] != "extra_forbidden":
        raise UserError(f"{key} cannot be {problem['input']!r}: {problem['msg'].removeprefix('Value error, ')}")
    known, value = list(keys or kind.model_fields), problem["input"]
    while isinstance(value, dict) and value:  # a misspelt section: name the whole key
        key, value = f"{key}.{next(iter(value))}", next(iter(value.values()))
    elsewhere = [other for other in known if other.rpartition(".")[2] == key.rpartition(".")[2]]
    raise UserError(f"Unknown key '{key}'. {suggest(elsewhere[0] if elsewhere else key, known)}")


def overridden(raw: Mapping[str, Any], overrides: Overrides) -> dict[str, Any]:
    pairs = overrides.items() if isinstance(overrides, Mapping) else map(_parse_pair, overrides or ())
    result = dict(raw)
    for key, value in pairs:
        for part in reversed(key.split(".")):
            value = {part: value}
        result = _merged(result, value)
    return result


def _merged(old: Any, new: Any) -> Any:
    if not isinstance(new, Mapping):
        return new
    old = old if isinstance(old, Mapping) else {}
    return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}


def _parse_pair(pair: str) -> tuple[str, Any]:
    """Values stay strings, for the schema to convert, unless they are null, a list or a mapping."""
    key, equals, value = pair.partition("=")
    if not equals:
        raise UserError(f"An override is KEY=VALUE, such as training.epochs=2, not '{pair}'.")
    try:
        return key, yaml.safe_load(value) if value == "null" or value.startswith(("[", "{")) else value
    except yaml.YAMLError:
        raise UserError(f"{key}: '{value}' is not a valid list or mapping.") from None


def built_in_configs() -> dict[str, Path]:
    """Those in configs/ and its folders, by name."""
    return {path.stem: path for path in sorted(CONFIGS.rglob("*.yaml"))}


def find_config(source: str | Path) -> Path:
    built_in, path = built_in_configs(), Path(source)
    if path.is_file():
        return path
    if found := built_in.get(path.stem):
        folder = path.parent.as_posix()
        if folder in (".", "configs", f"configs/{found.parent.name}"):
            return found
    raise UserError(f"There is no config '{source}'. {suggest(path.stem, built_in)}")
