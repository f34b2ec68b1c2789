"""The networks, and the table that configs choose from."""

from paddle_senti.models.base import NetworkSettings
from paddle_senti.models.convolution_net import ConvolutionNet, ConvolutionNetSettings
from paddle_senti.models.dynamic_rnn_lstm import DynamicRnnLstm, DynamicRnnLstmSettings
from paddle_senti.models.ngram_cnn import NgramCnn, NgramCnnSettings
from paddle_senti.models.stacked_lstm_net import StackedLstmNet, StackedLstmNetSettings

__all__ = ["NETWORKS", "ConvolutionNet", "DynamicRnnLstm", "NgramCnn", "StackedLstmNet"]

NETWORKS: dict[str, type[NetworkSettings]] = {
    "convolution_net": ConvolutionNetSettings,
    "stacked_lstm_net": StackedLstmNetSettings,
    "dynamic_rnn_lstm": DynamicRnnLstmSettings,
    "ngram_cnn": NgramCnnSettings,
}
