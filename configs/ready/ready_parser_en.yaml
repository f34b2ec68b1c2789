# Rebuilds the ready model parser-en. Every word is read in lower case, so casual text is no different to it.
data:
  corpus: masc_gum

features:
  general_vectors: en
  keep_vectors: 30000
  merge_to: 192
  min_count: 3

model:
  name: span_parser

training:
  epochs: 16
  keep: best_score
  batch_size: 32
  optimizer: adam
  learning_rate: 0.003
  warmup: 0.03
  decay: linear
  clip_norm: 20
