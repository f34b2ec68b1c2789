"""The networks, and the table that configs choose from."""

from paddle_senti.models.arc_parser import ArcParser, ArcParserSettings
from paddle_senti.models.base import NetworkSettings
from paddle_senti.models.convolution_net import ConvolutionNet, ConvolutionNetSettings
from paddle_senti.models.de_cnn import DeCnn, DeCnnSettings
from paddle_senti.models.dependency_attention import DependencyAttention, DependencyAttentionSettings
from paddle_senti.models.dynamic_rnn_lstm import DynamicRnnLstm, DynamicRnnLstmSettings
from paddle_senti.models.lstm_tagger import LstmTagger, LstmTaggerSettings
from paddle_senti.models.ngram_cnn import NgramCnn, NgramCnnSettings
from paddle_senti.models.position_attention import PositionAttention, PositionAttentionSettings
from paddle_senti.models.stacked_lstm_net import StackedLstmNet, StackedLstmNetSettings

__all__ = [
    "NETWORKS",
    "ArcParser",
    "ConvolutionNet",
    "DeCnn",
    "DependencyAttention",
    "DynamicRnnLstm",
    "LstmTagger",
    "NgramCnn",
    "PositionAttention",
    "StackedLstmNet",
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
}
