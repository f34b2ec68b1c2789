# A small, fast Chinese aspect extractor, from data that is for research only.
# Its teachers are trained first if they have not been.
data:
  corpus: chinese_absa_joined

lessons:   # every clause of the corpus has an aspect, so its models find one in any clause; nouns_only unlearns that
  - {teacher: chinese_bert_extract, texts: [online_shopping], count: 14000, longest: 35, nouns_only: true}

features:
  tokenizer: jieba
  general_vectors: zh
  domain_corpus: [online_shopping]
  domain_epochs: 6
  keep_vectors: 30000
  merge_to: 192

model:
  name: lstm_tagger
  members: 3
  hidden: 160
  dropout: 0.3
  word_dropout: 0.1

training:
  epochs: 6
  keep: last
  batch_size: 64
  optimizer: adam
  learning_rate: 0.003
  decay: linear
  clip_norm: 5
