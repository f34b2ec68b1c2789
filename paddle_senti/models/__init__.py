"""The networks, and the table that configs choose from."""

from paddle_senti.models.arc_parser import ArcParser, ArcParserSettings
from paddle_senti.models.base import NetworkSettings
from paddle_senti.models.bigru import BiGru, BiGruSettings
from paddle_senti.models.clause_context import ClauseContext, ClauseContextSettings
from paddle_senti.models.conv_memnet import ConvMemnet, ConvMemnetSettings
from paddle_senti.models.convolution_net import ConvolutionNet, ConvolutionNetSettings
from paddle_senti.models.de_cnn import DeCnn, DeCnnSettings
from paddle_senti.models.dependency_attention import DependencyAttention, DependencyAttentionSettings
from paddle_senti.models.dynamic_rnn_lstm import DynamicRnnLstm, DynamicRnnLstmSettings
from paddle_senti.models.lstm_tagger import LstmTagger, LstmTaggerSettings
from paddle_senti.models.ngram_cnn import NgramCnn, NgramCnnSettings
from paddle_senti.models.position_attention import PositionAttention, PositionAttentionSettings
from paddle_senti.models.pretrained import PretrainedPolaritySettings, PretrainedSettings, PretrainedTaggerSettings
from paddle_senti.models.sedt_lstm import SedtLstm, SedtLstmSettings
from paddle_senti.models.span_parser import SpanParser, SpanParserSettings
from paddle_senti.models.stacked_lstm_net import StackedLstmNet, StackedLstmNetSettings
from paddle_senti.models.tree_bigru import TreeBiGru, TreeBiGruSettings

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
    "pretrained_classifier": PretrainedSettings,
    "pretrained_tagger": PretrainedTaggerSettings,
    "pretrained_polarity": PretrainedPolaritySettings,
}
