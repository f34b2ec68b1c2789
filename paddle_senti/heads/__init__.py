"""The heads, and the table that networks and configs choose from."""

from paddle_senti.heads.aspects import AspectsHead
from paddle_senti.heads.attended_label import AttendedLabelHead
from paddle_senti.heads.base import Head
from paddle_senti.heads.constituents import ConstituentsHead
from paddle_senti.heads.dependencies import DependenciesHead
from paddle_senti.heads.emotions import EmotionsHead
from paddle_senti.heads.label import LabelHead
from paddle_senti.heads.opinions import OpinionsHead
from paddle_senti.heads.polarity import PolarityHead
from paddle_senti.heads.span_polarity import SpanPolarityHead

HEADS: dict[str, type[Head]] = {
    "label": LabelHead,
    "aspects": AspectsHead,
    "polarity": PolarityHead,
    "attended_label": AttendedLabelHead,
    "span_polarity": SpanPolarityHead,
    "opinions": OpinionsHead,
    "emotions": EmotionsHead,
    "dependencies": DependenciesHead,
    "constituents": ConstituentsHead,
}
