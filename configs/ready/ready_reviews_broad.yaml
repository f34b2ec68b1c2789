# The first stage of the ready model reviews. `make reviews` writes its files, and trains both stages.
data:
  file: output/reviews_data/train.jsonl
  dev_file: output/reviews_data/dev.jsonl
  test_fraction: 0
  drop_overlap: false   # corpora/ has done it

heads: [attended_label, aspects, span_polarity, opinions]
head_weights: {aspects: 6, opinions: 2}

features:
  encoder: output/reviews_data/body
  max_pieces: 64   # it learns mostly from short texts, and misses many opinions in a longer window
  skip_markup: true

model:
  name: encoder
  frozen_layers: 6   # which also keeps the languages and words that training lacks in step with the others
  dropout: 0

training:
  batch_size: 16
  optimizer: adamw
  learning_rate: 0.001
  body_learning_rate: 0.00016
  warmup: 0.03
  decay: linear
  clip_norm: 2
  max_imbalance: null
  keep: last
  checkpoint_seconds: 120
