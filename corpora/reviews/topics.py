"""Targets for the opinions' vectors: fine-tuning would make the encoder forget what words are about."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from paddle_senti.document import Document, Opinion
from paddle_senti.features.pieces import PieceSettings
from paddle_senti.models.encoder.body import Encoder, EncoderSettings
from paddle_senti.models.layers.branches import VECTOR_SIZE


def add_vectors(documents: Sequence[Document], body: Path) -> None:
    """Give each opinion the untrained `body`'s embedding of its aspect, or of itself if it names none."""
    opinions = [(_subject(document, opinion), opinion) for document in documents for opinion in document.opinions or ()]
    subjects = sorted({subject for subject, _ in opinions})
    featurizer = PieceSettings(encoder=str(body)).featurizer()
    encoder = Encoder(featurizer, EncoderSettings(name="encoder", frozen=True))
    encoder.initialize()
    encoder.eval()
    embeddings = np.asarray(encoder.rows_of(featurizer.encode(subjects), lambda *inputs: encoder(*inputs)[0]))
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
    embeddings -= embeddings.mean(axis=0)
    main_directions = np.linalg.eigh(embeddings.T @ embeddings)[1][:, -VECTOR_SIZE:]
    vectors = dict(zip(subjects, (embeddings @ main_directions * 100).round().astype(int).tolist(), strict=True))
    for subject, opinion in opinions:
        opinion.vector = vectors[subject]


def _subject(document: Document, opinion: Opinion) -> str:
    span = opinion if opinion.aspect is None else (document.aspects or [])[opinion.aspect]
    return document.text[span.start : span.end].lower()
