# The multitask model's dependency parser, trained alone on UD English EWT, with a second LSTM layer.
data:
  corpus: ewt

features:
  general_vectors: en
  max_words: 10000

model:
  name: arc_parser
  hidden: 256
  layers: 2
  dropout: 0.25

training:
  epochs: 8
  keep: best_score
  batch_size: 32
  optimizer: adam
  learning_rate: 0.002
  decay: linear
  clip_norm: 5
