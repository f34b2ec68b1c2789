# The conv-memnet on the Chinese emotion cause corpus, with the paper's protocol. `-o model.window=1` is the Memnet.
data:
  corpus: emotion_cause_zh
  splits: 25            # random 90/10; `-o data.splits=1` for just a model
  dev_fraction: 0.09    # a tenth of each training part chooses the epoch

features:
  general_vectors: null
  skip_gram: 20
  max_words: 1000       # only these are tuned; the rarer ones would overfit
  reach: 6

model:
  name: conv_memnet
  hops: 3
  dropout: 0.4

training:
  epochs: 20
  patience: 4
  average_from: 3
  keep: best_score
  batch_size: 32
  optimizer: adam
  learning_rate: 0.008
