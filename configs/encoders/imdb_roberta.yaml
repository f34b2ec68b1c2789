# RoBERTa-base on IMDB's whole reviews: one pass over 7 million pieces.
data:
  corpus: imdb
  dev_examples: 500

features:
  encoder: FacebookAI/roberta-base
  skip_markup: true

model:
  name: pretrained_classifier
  word_embeddings: frozen
  frozen_layers: 3

training:
  epochs: 1
  keep: last
  batch_size: 16
  optimizer: adamw
  learning_rate: 0.0005
  body_learning_rate: 0.00002
  warmup: 0.06
  decay: linear
  clip_norm: 1
  checkpoint_seconds: 600
