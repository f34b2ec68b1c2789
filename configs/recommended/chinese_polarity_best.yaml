# The recommended model for aspect polarity, on Chinese product reviews (research only).
data:
  corpus: chinese_absa_joined   # its single clauses, and pairs of them with opposite polarity

features:
  general_vectors: zh
  domain_corpus: [online_shopping]
  domain_epochs: 5

model:
  name: position_attention
  members: 1

training:
  epochs: 8
  average_from: 4
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.002
  clip_norm: 5
  max_imbalance: null
