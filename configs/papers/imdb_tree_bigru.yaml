# The punctuation tree-BiGRU on the first 128 tokens of IMDB's reviews. docs/punctuation.md lists the switches for its baselines.
data:
  corpus: imdb
  dev_examples: 500

features:
  general_vectors: en

model:
  name: tree_bigru
  dropout: 0.35

training:
  epochs: 5
  keep: last
  batch_size: 64
  optimizer: adam
  learning_rate: 0.002
  decay: linear
  clip_norm: 5
  max_imbalance: null
