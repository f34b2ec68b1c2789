# Rebuilds the ready model causes-zh.
data:
  corpus: emotion_cause_zh

features:
  general_vectors: zh
  reach: 6
  keep_vectors: 30000
  merge_to: 160

model:
  name: clause_context
  members: 2

training:
  epochs: 12
  average_from: 5
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.002
  clip_norm: 5
