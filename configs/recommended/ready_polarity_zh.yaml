# A small, fast Chinese aspect polarity model, from data that is for research only.
data:
  corpus: chinese_absa
  repeat: 3

lessons:
  - {teacher: sentiment-zh, extractor: aspects-zh, texts: [online_shopping], count: 60000, longest: 100, confidence: 0.75}

features:
  general_vectors: zh
  domain_corpus: [online_shopping]
  domain_epochs: 5
  keep_vectors: 8000
  merge_to: 192

model:
  name: position_attention
  members: 1
  dropout: 0.15
  word_dropout: 0.02
  hidden: 192
  by_clause: true

training:
  epochs: 5
  keep: last
  batch_size: 64
  optimizer: adam
  learning_rate: 0.003
  decay: linear
  clip_norm: 5
  max_imbalance: null
