# Rebuilds the ready model aspects-zh.
# Its teachers are trained first if they have not been, and BERT needs the paddlenlp extra.
data:
  corpus: chinese_absa_joined

lessons:
  - {teacher: chinese_bert_extract, texts: [online_shopping], count: 14000, longest: 35}

features:
  general_vectors: zh
  domain_corpus: [online_shopping]
  domain_epochs: 5
  keep_vectors: 8000
  merge_to: 192

model:
  name: lstm_tagger
  members: 1
  dropout: 0.3
  word_dropout: 0.15

training:
  epochs: 5
  keep: last
  batch_size: 64
  optimizer: adam
  learning_rate: 0.003
  decay: linear
  clip_norm: 5
