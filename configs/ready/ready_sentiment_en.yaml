# Rebuilds the ready model sentiment-en. `make reviews` writes its files.
data:
  file: output/reviews_data/fast_en_train.jsonl
  dev_file: output/reviews_data/fast_en_dev.jsonl
  test_fraction: 0
  drop_overlap: false   # corpora/ has done it

lessons:   # a review's label says little about each of its parts
  - {teacher: reviews, count: 15000, longest: 110, confidence: 0.6}

features:
  max_ngrams: 675000

model:
  name: ngram_cnn

training:
  epochs: 2
  batch_size: 64
  optimizer: adam
  learning_rate: 0.002
  decay: linear
