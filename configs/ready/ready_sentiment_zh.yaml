# Rebuilds the ready model sentiment-zh.
data:
  corpus: online_shopping
  without: [chnsenticorp]   # non-commercial
  also_train_on: [opinions_zh]

lessons:   # a review's label says little about each of its clauses
  - {teacher: chinese_bert_sentences, by_clause: true, shortest: 2, longest: 24, count: 110000, confidence: 0.7}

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
