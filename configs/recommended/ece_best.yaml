# The recommended model for emotion causes: a document's clauses are read together, with general word vectors.
data:
  corpus: emotion_cause_zh
  splits: 10            # the first ten of ece_conv_memnet's; `-o data.splits=1` for just a model
  dev_fraction: 0.09

features:
  general_vectors: zh
  reach: 6

model:
  name: clause_context

training:
  epochs: 12
  average_from: 5
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.002
  clip_norm: 5
