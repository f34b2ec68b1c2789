"""Finding a pretrained encoder's files. PaddleNLP is imported only to look up one of its own names."""

import importlib
import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tokenizers
from pydantic import BaseModel, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError, model_validator

from paddle_senti.core.errors import UserError
from paddle_senti.core.resources import Resource
from paddle_senti.features import hub

FAMILIES = ("bert", "ernie", "roberta", "xlm-roberta")
_VOCABULARIES = ("tokenizer.json", "vocab.txt")
_WEIGHTS = ("model.safetensors", "model_state.pdparams")
_MOST_MEGABYTES, _MOST_LAYERS = 8000, 100
_NEEDED = (("config.json",), _VOCABULARIES, _WEIGHTS)


class Shape(BaseModel):
    """What is read from a checkpoint's config.json. The defaults are BERT-base's."""

    vocab_size: PositiveInt = 30522
    hidden_size: PositiveInt = 768
    num_hidden_layers: PositiveInt = 12
    num_attention_heads: PositiveInt = 12
    intermediate_size: PositiveInt = 3072
    hidden_act: Literal["gelu", "relu", "silu", "swish", "tanh"] = "gelu"
    max_position_embeddings: PositiveInt = 512
    position_embedding_type: Literal["absolute"] = "absolute"
    type_vocab_size: NonNegativeInt | None = None
    task_type_vocab_size: NonNegativeInt = 3
    use_task_id: bool = False
    layer_norm_eps: PositiveFloat = 1e-12
    pad_token_id: NonNegativeInt | None = None

    @model_validator(mode="after")
    def _can_be_built(self) -> "Shape":
        if self.hidden_size % self.num_attention_heads:
            raise ValueError("hidden_size is not a multiple of num_attention_heads")
        if self.megabytes() > _MOST_MEGABYTES or self.num_hidden_layers > _MOST_LAYERS:
            raise ValueError(f"the limit is {_MOST_MEGABYTES:,} MB of weights in {_MOST_LAYERS} layers")
        return self

    def megabytes(self) -> int:
        """Of the weights in float32."""
        layer = 4 * self.hidden_size + 2 * self.intermediate_size
        segments = (self.type_vocab_size or 0) + self.task_type_vocab_size
        rows = self.vocab_size + self.max_position_embeddings + segments + self.num_hidden_layers * layer
        return 4 * rows * self.hidden_size // 10**6


class Blueprint(BaseModel):
    """All of an encoder but its weights and its tokenizer."""

    family: str
    shape: Shape

    @property
    def first_position(self) -> int:
        """RoBERTa counts positions from the one after its padding piece's number."""
        padding = 1 if self.shape.pad_token_id is None else self.shape.pad_token_id
        return padding + 1 if "roberta" in self.family else 0

    @property
    def segments(self) -> int:
        unstated = 16 if self.family == "bert" else 2  # as in PaddleNLP
        return unstated if self.shape.type_vocab_size is None else self.shape.type_vocab_size


class Checkpoint(NamedTuple):
    blueprint: Blueprint
    vocabulary: Path
    lower_case: bool
    weights: Path

    def tokenizer(self) -> tokenizers.Tokenizer:
        if self.vocabulary.suffix == ".json":
            return read_tokenizer(self.vocabulary.read_bytes(), str(self.vocabulary))
        try:
            return word_pieces(self.vocabulary.read_text("utf-8").removesuffix("\n").split("\n"), self.lower_case)
        except UnicodeDecodeError as error:
            raise UserError(f"{self.vocabulary} is damaged ({error}). Copy it again.") from None


def locate(name: str) -> Checkpoint:
    """`name` is a folder, `owner/model` on the Hugging Face hub, or one of PaddleNLP's own names."""
    if Path(name).expanduser().is_dir():
        return _in_folder(Path(name).expanduser())
    if "/" in name:
        return _in_folder(hub.download(name, _NEEDED, ["tokenizer_config.json"]))
    return _from_paddlenlp(name)


def read_tokenizer(content: bytes, origin: str) -> tokenizers.Tokenizer:
    try:
        return tokenizers.Tokenizer.from_str(content.decode())
    except Exception as error:  # the library raises no narrower kind
        raise UserError(f"{origin} cannot be read as a tokenizer ({error}). Copy it again.") from None


def word_pieces(pieces: Sequence[str], lower_case: bool) -> tokenizers.Tokenizer:
    """BERT's tokenizer, from the lines of a vocab.txt."""
    ids = {piece: place for place, piece in enumerate(pieces)}
    if missing := [piece for piece in ("[CLS]", "[SEP]", "[UNK]") if piece not in ids]:
        raise UserError(f"The encoder's vocab.txt lacks {', '.join(missing)}. Put its tokenizer.json beside it.")
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(ids, unk_token="[UNK]"))
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=lower_case)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"]))
    return tokenizer


def _in_folder(folder: Path) -> Checkpoint:
    found = [next((folder / name for name in names if (folder / name).exists()), None) for names in _NEEDED]
    config_file, vocabulary, weights = found
    if not (config_file and vocabulary and weights):
        raise UserError(f"{folder} should hold {', and '.join(' or '.join(names) for names in _NEEDED)}.")
    try:
        config, casing = (
            dict(json.loads(file.read_bytes())) if file.exists() else {}
            for file in (config_file, folder / "tokenizer_config.json")
        )
    except (ValueError, TypeError) as error:
        raise UserError(f"{folder} has a damaged config file ({error}).") from None
    if (family := config.get("model_type", "bert")) not in FAMILIES:
        raise UserError(f"{folder} holds a {family} model. The encoder must be one of: {', '.join(FAMILIES)}.")
    try:
        blueprint = Blueprint(family=family, shape=Shape(**config))
    except ValidationError as error:
        problems = "; ".join(" ".join([*map(str, problem["loc"]), problem["msg"]]) for problem in error.errors())
        raise UserError(f"{config_file} describes an encoder that cannot be built: {problems}.") from None
    return Checkpoint(blueprint, vocabulary, bool(casing.get("do_lower_case", True)), weights)


def _from_paddlenlp(name: str) -> Checkpoint:
    library = _paddlenlp(name)
    for family in ("bert", "ernie"):
        model, tokenizer = (getattr(library, family.title() + part) for part in ("Model", "Tokenizer"))
        if name in model.pretrained_init_configuration:
            shape = Shape(**model.pretrained_init_configuration[name])
            vocabulary_url = tokenizer.pretrained_resource_files_map["vocab_file"][name]
            weights_url = model.pretrained_resource_files_map["model_state"][name]
            # PaddleNLP publishes neither sizes nor checksums.
            weights = Resource(f"encoders/{name}/{_WEIGHTS[1]}", (weights_url,), megabytes=shape.megabytes()).path()
            vocabulary = Resource(f"encoders/{name}/vocab.txt", (vocabulary_url,)).path()
            lower_case = tokenizer.pretrained_init_configuration[name].get("do_lower_case", True)
            return Checkpoint(Blueprint(family=family, shape=shape), vocabulary, lower_case, weights)
    raise UserError(
        f"There is no encoder '{name}'. Give a folder, a hub name such as google-bert/bert-base-uncased, "
        "or a PaddleNLP name such as ernie-3.0-medium-zh."
    )


def _paddlenlp(name: str) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return importlib.import_module("paddlenlp.transformers")
    except ImportError:
        raise UserError(
            f"There is no encoder '{name}'. Give a folder, or a hub name such as google-bert/bert-base-uncased. "
            "PaddleNLP's own names need `pip install 'paddle-senti[paddlenlp]'`, on Linux with Python 3.10 to 3.12."
        ) from None
