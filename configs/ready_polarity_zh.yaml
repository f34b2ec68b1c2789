# Rebuilds the ready model polarity-zh.
data:
  corpus: chinese_absa_joined
  repeat: 2

lessons:
  - {teacher: sentiment-zh, extractor: aspects-zh, texts: [online_shopping], count: 20000, longest: 40, confidence: 0.8}

features:
  tokenizer: jieba
  general_vectors: zh
  domain_corpus: [online_shopping]
  domain_epochs: 5
  keep_vectors: 30000
  merge_to: 192

model:
  name: position_attention
  members: 1
  dropout: 0.3
  word_dropout: 0.05
  hidden: 192
  reach: 20

training:
  epochs: 4
  keep: last
  batch_size: 64
  optimizer: adam
  learning_rate: 0.003
  decay: linear
  clip_norm: 5
  max_imbalance: null
