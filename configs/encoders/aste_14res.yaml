# Aspects, opinions and their links on ASTE-V2's 14res alone, from the files that `python -m corpora` writes.
data:
  file: output/documents/aste_v2_14res_tokenised/train.jsonl
  dev_file: output/documents/aste_v2_14res_tokenised/dev.jsonl
  test_file: output/documents/aste_v2_14res_tokenised/test.jsonl

heads: [aspects, span_polarity, opinions]
head_weights: {aspects: 4, opinions: 3}

features:
  encoder: sentence-transformers/all-MiniLM-L12-v2

model:
  name: encoder
  word_embeddings: frozen

training:
  epochs: 14
  batch_size: 16
  optimizer: adamw
  learning_rate: 0.002
  body_learning_rate: 0.00015
  warmup: 0.08
  decay: linear
  clip_norm: 2
  keep: last
  checkpoint_seconds: 120
