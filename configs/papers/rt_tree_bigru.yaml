# The punctuation tree-BiGRU on Pang and Lee's Rotten Tomatoes snippets. docs/punctuation.md lists the switches for its baselines.
data:
  corpus: rt_polarity

features:
  general_vectors: en

model:
  name: tree_bigru

training:
  epochs: 5
  keep: best_score
  batch_size: 64
  optimizer: adam
  learning_rate: 0.002
  decay: linear
  clip_norm: 5
  max_imbalance: null
