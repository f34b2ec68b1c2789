# The recommended aspect extractor, on Chinese product reviews (research only).
data:
  corpus: chinese_absa_joined   # its single clauses, and pairs of them with opposite polarity

features:
  general_vectors: zh
  domain_corpus: [online_shopping]
  domain_epochs: 5

model:
  name: lstm_tagger
  members: 1

training:
  epochs: 10
  average_from: 5
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.002
  clip_norm: 5
