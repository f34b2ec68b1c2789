# The most accurate model we can make from IMDB's labelled training half: no outside vectors, no unlabelled reviews.
data:
  corpus: imdb          # a tenth of the training half is the development set

features:
  order: 4
  skips: 2              # long reviews have the evidence to use these; short texts do not
  max_ngrams: 4000000

model:
  name: ngram_cnn
  cnns: 3
  filters: 256

training:
  epochs: 3
  batch_size: 64
  optimizer: adam
  learning_rate: 0.002
  decay: linear
  reuse_dev: true
