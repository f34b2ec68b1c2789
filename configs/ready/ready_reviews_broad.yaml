# The first stage of the ready model reviews, on many sets. `make reviews` writes its files, and trains both stages.
data:
  file: output/reviews_data/broad.jsonl
  dev_file: output/reviews_data/dev.jsonl
  test_fraction: 0
  drop_overlap: false   # corpora/ has done it

heads: [attended_label, aspects, span_polarity, opinions]
head_weights: {aspects: 6, opinions: 2}

features:
  encoder: output/reviews_data/body
  skip_markup: true

model:
  name: encoder
  word_embeddings: frozen   # so that the languages and words that training lacks stay in step with the others

training:
  batch_size: 32
  optimizer: adamw
  learning_rate: 0.001
  body_learning_rate: 0.0001
  warmup: 0.04
  decay: linear
  clip_norm: 2
  max_imbalance: null
  keep: last
  checkpoint_seconds: 120
