"""What /predict and /analyze take and give. Their OpenAPI schema, and the page that shows it, come from here."""

from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from paddle_senti.text.tokenizer import MAX_CHARACTERS
from paddle_senti.web.batching import MAX_WAITING_CHARACTERS, MAX_WAITING_TEXTS
from paddle_senti.web.bodies import MAX_SILENT_SECONDS, MAX_UPLOAD_SECONDS

MAX_BODY_BYTES = 4_000_000
MAX_TEXTS = 1000
MAX_EXPLAINED_CHARACTERS = 100_000
MAX_TOPICS = MAX_EXAMPLES = MAX_NAME_CHARACTERS = 100

Name = Annotated[str, Field(max_length=MAX_NAME_CHARACTERS)]
Examples = Annotated[list[Name], Field(max_length=MAX_EXAMPLES)]
TopicNames = Annotated[list[Name], Field(max_length=MAX_TOPICS)]
TopicExamples = Annotated[dict[Name, Examples], Field(max_length=MAX_TOPICS)]


class Described(BaseModel):
    """Each field's docstring is its description in the schema."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Question(Described):
    texts: list[str] = Field(
        max_length=MAX_TEXTS, description=f"The reviews, each of up to {MAX_CHARACTERS:,} characters."
    )
    explain: bool = Field(
        False,
        description="Add each token's weight in the overall label. "
        f"The texts may then have {MAX_EXPLAINED_CHARACTERS:,} characters in all.",
    )

    @model_validator(mode="before")
    @classmethod
    def _first_fields(cls, body: Any) -> Any:
        """One unknown field is enough to refuse a body, and describing thousands would hold up every request."""
        if isinstance(body, dict):
            return dict(islice(body.items(), len(cls.model_fields) + 1))
        return body

    def options(self) -> str:
        """The fields other than the texts, as JSON, which can be compared and hashed."""
        return self.model_dump_json(exclude={"texts"})


class PredictQuestion(Question):
    aspects: list[str] | None = Field(None, max_length=100)
    """For a polarity model served with `-m`: the terms to judge in every text."""
    emotions: list[str] | None = Field(None, max_length=100)
    """For an emotion cause model served with `-m`: the words to explain, instead of those that it finds."""


class AnalyzeQuestion(Question):
    topics: TopicNames | TopicExamples | None = None
    """Your topics: a list of names, or an object from each name to example words. Each result then has `topics`."""


class Span(Described):
    text: str
    """The words, as written."""
    start: int
    """Where they start in the review, in Unicode code points from 0. JavaScript's strings count otherwise."""
    end: int
    """Where they end; the character at `end` is not included."""


class Weight(Span):
    """How much a token counted."""

    weight: float
    """Above 0 it spoke for the label, and below 0 against it."""


class Aspect(Span):
    """A thing that is named and judged."""

    label: str | None = None
    """What the review thinks of it. Absent if no model judged it."""
    probabilities: dict[str, float] | None = None
    """Each label's probability for this aspect. Absent if no model judged it."""
    topic: str | None = None
    """With `topics`: the one that it belongs to, or null."""


class Opinion(Span):
    """The words that judge."""

    label: str | None
    """`positive`, `neutral` or `negative`."""
    aspect: int | None
    """The place in `aspects` of what it judges, from 0. Null where nothing is named, as in "too expensive"."""
    topic: str | None = None
    """With `topics`: the one that it belongs to, or null."""


class Cause(Span):
    """The clause that explains an emotion."""

    probability: float | None
    """How sure the model is of this clause."""
    keyword: str | None
    """The word in the clause that counted most."""


class Emotion(Span):
    """A word for a feeling."""

    cause: Cause | None
    """Null if none was found."""


class Mention(Described):
    """Words that name one of your topics outside every aspect and opinion, as in "it costs twenty dollars"."""

    text: str
    """The words."""
    label: str | None
    """The review's label if it is one sentence that judges nothing else, and otherwise `neutral`."""
    topic: str
    """The topic that they name."""


class Topic(Described):
    """One of your topics that a review is about."""

    name: str
    """As you gave it."""
    label: str | None
    """What the review thinks of it."""


class Token(Span):
    """A word in a dependency tree."""

    head: int
    """The word that it depends on, counted from 1; 0 is the root."""


class Result(Described):
    """What is said of one text. A model served with `-m` gives only its own fields."""

    text: str
    """The review, unchanged."""
    language: Literal["en", "zh", "other"] | None = None
    """Null where there is nothing to read."""
    label: str | None = None
    """`positive`, `neutral` or `negative`, or a label of your own model. Null where there is nothing to read."""
    probabilities: dict[str, float] | None = None
    """Each label's probability. They add up to 1."""
    score: float | None = Field(None, ge=-1, le=1)
    """P(positive) minus P(negative), for sorting and averaging. Null for a model without those labels."""
    known_words: int | None = None
    """How many of the text's words the model knows. At 0 the label is a guess."""
    truncated: bool | None = None
    """Whether the model read only the start of the text."""
    mixed: bool | None = None
    """Whether the review holds both praise and a complaint."""
    aspects: list[Aspect] | None = None
    """The things that are named and judged. Null if no model looked for them."""
    opinions: list[Opinion] | None = None
    """The words that judge. Null if no model looked for them."""
    emotions: list[Emotion] | None = None
    """Feelings and their causes. The ready model reads Chinese only, and gives null for other languages."""
    topics: list[Topic] | None = None
    """With `topics`: those that the review is about, each once."""
    mentions: list[Mention] | None = None
    """With `topics`, where the review has any."""
    explanation: list[Weight] | None = None
    """With `explain`: each token's weight in `label`."""
    tokens: list[Token] | None = None
    """From a dependency parser served with `-m`."""
    tree: str | None = None
    """From a constituency parser served with `-m`: the tree in brackets."""


class Answer(Described):
    results: list[Result]
    """One for each text, in order."""


class Health(Described):
    status: Literal["ok"]
    """The server is running."""


class Problem(Described):
    """The body of every refusal."""

    detail: str
    """The cause and the fix, for a person to read."""


def refusals(reasons: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`: its own reasons by status, and the one that all routes share."""
    every = {403: "A browser sent the request for a page from another origin.", **reasons}
    return {status: {"model": Problem, "description": every[status]} for status in sorted(every)}


def with_example(example: Any) -> dict[str, Any]:
    return {"content": {"application/json": {"example": example}}}


TOPICS_ADVICE = (
    'topics: send names like ["price", "service"], or names with example words like {"price": ["cheap"]}. '
    f"The limits are {MAX_TOPICS} topics, {MAX_EXAMPLES} examples for each and {MAX_NAME_CHARACTERS} characters a name."
)
TOO_SLOW = f"The body was silent for {MAX_SILENT_SECONDS} seconds, or took over {MAX_UPLOAD_SECONDS} in all."
QUESTION_REFUSALS = {
    408: TOO_SLOW,
    413: f"The body is over {MAX_BODY_BYTES:,} bytes or {MAX_TEXTS:,} texts, "
    f"or over {MAX_EXPLAINED_CHARACTERS:,} characters with `explain`.",
    422: "The body is not JSON, has an unknown or wrong field, asks what this model cannot do, "
    f"or has a text of over {MAX_CHARACTERS:,} characters.",
    503: f"This route's queue holds {MAX_WAITING_TEXTS:,} texts or {MAX_WAITING_CHARACTERS:,} characters. "
    "Try again after the seconds in `Retry-After`.",
}

PREDICT_EXAMPLE = (
    {"texts": ["Wonderful acting!"]},
    {
        "text": "Wonderful acting!",
        "language": "en",
        "label": "positive",
        "probabilities": {"negative": 0.02, "positive": 0.98},
        "score": 0.96,
        "known_words": 3,
        "truncated": False,
    },
)
ANALYZE_EXAMPLE = (
    {"texts": ["The waiter was rude."], "topics": ["service", "price"]},
    {
        "text": "The waiter was rude.",
        "language": "en",
        "label": "negative",
        "probabilities": {"negative": 0.97, "neutral": 0.02, "positive": 0.01},
        "score": -0.96,
        "known_words": 5,
        "truncated": False,
        "mixed": False,
        "aspects": [
            {
                "text": "waiter",
                "start": 4,
                "end": 10,
                "label": "negative",
                "probabilities": {"negative": 0.98, "neutral": 0.01, "positive": 0.01},
                "topic": "service",
            }
        ],
        "opinions": [{"text": "rude", "start": 15, "end": 19, "label": "negative", "aspect": 0, "topic": "service"}],
        "emotions": None,
        "topics": [{"name": "service", "label": "negative"}],
    },
)
