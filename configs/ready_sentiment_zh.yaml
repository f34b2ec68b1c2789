# Rebuilds the ready model sentiment-zh.
data:
  corpus: online_shopping
  without: [chnsenticorp]   # non-commercial

features:
  max_ngrams: 450000

model:
  name: ngram_cnn
  cnns: 2

training:
  epochs: 3
  batch_size: 64
  optimizer: adam
  learning_rate: 0.002
  decay: linear
  reuse_dev: true
