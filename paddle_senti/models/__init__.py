"""The networks, and the table that configs choose from."""

from paddle_senti.models.base import NetworkSettings
from paddle_senti.models.baselines.bigru import BiGru, BiGruSettings
from paddle_senti.models.baselines.sedt_lstm import SedtLstm, SedtLstmSettings
from paddle_senti.models.book.convolution_net import ConvolutionNet, ConvolutionNetSettings
from paddle_senti.models.book.dynamic_rnn_lstm import DynamicRnnLstm, DynamicRnnLstmSettings
from paddle_senti.models.book.stacked_lstm_net import StackedLstmNet, StackedLstmNetSettings
from paddle_senti.models.encoder.pretrained import (
    PretrainedPolaritySettings,
    PretrainedSettings,
    PretrainedTaggerSettings,
)
from paddle_senti.models.encoder.with_heads import SharedEncoderSettings
from paddle_senti.models.encoder.with_ngrams import EncoderNgramsSettings
from paddle_senti.models.papers.conv_memnet import ConvMemnet, ConvMemnetSettings
from paddle_senti.models.papers.de_cnn import DeCnn, DeCnnSettings
from paddle_senti.models.papers.dependency_attention import DependencyAttention, DependencyAttentionSettings
from paddle_senti.models.papers.tree_bigru import TreeBiGru, TreeBiGruSettings
from paddle_senti.models.parsers.arc_parser import ArcParser, ArcParserSettings
from paddle_senti.models.parsers.span_parser import SpanParser, SpanParserSettings
from paddle_senti.models.recommended.clause_context import ClauseContext, ClauseContextSettings
from paddle_senti.models.recommended.lstm_tagger import LstmTagger, LstmTaggerSettings
from paddle_senti.models.recommended.ngram_cnn import NgramCnn, NgramCnnSettings
from paddle_senti.models.recommended.position_attention import PositionAttention, PositionAttentionSettings

__all__ = [
    "NETWORKS",
    "ArcParser",
    "BiGru",
    "ClauseContext",
    "ConvMemnet",
    "ConvolutionNet",
    "DeCnn",
    "DependencyAttention",
    "DynamicRnnLstm",
    "LstmTagger",
    "NgramCnn",
    "PositionAttention",
    "SedtLstm",
    "SpanParser",
    "StackedLstmNet",
    "TreeBiGru",
]

NETWORKS: dict[str, type[NetworkSettings]] = {
    "convolution_net": ConvolutionNetSettings,
    "stacked_lstm_net": StackedLstmNetSettings,
    "dynamic_rnn_lstm": DynamicRnnLstmSettings,
    "ngram_cnn": NgramCnnSettings,
    "de_cnn": DeCnnSettings,
    "lstm_tagger": LstmTaggerSettings,
    "dependency_attention": DependencyAttentionSettings,
    "position_attention": PositionAttentionSettings,
    "arc_parser": ArcParserSettings,
    "bigru": BiGruSettings,
    "tree_bigru": TreeBiGruSettings,
    "sedt_lstm": SedtLstmSettings,
    "span_parser": SpanParserSettings,
    "conv_memnet": ConvMemnetSettings,
    "clause_context": ClauseContextSettings,
    "encoder": SharedEncoderSettings,
    "encoder_ngrams": EncoderNgramsSettings,
    "pretrained_classifier": PretrainedSettings,
    "pretrained_tagger": PretrainedTaggerSettings,
    "pretrained_polarity": PretrainedPolaritySettings,
}
