# Fine-tuned BERT for aspect extraction on Chinese product reviews (research only).
data:
  corpus: chinese_absa_joined

features:
  encoder: google-bert/bert-base-chinese

model:
  name: pretrained_tagger

training:
  epochs: 1
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.00007
  warmup: 0.1
  decay: linear
  max_imbalance: null
  checkpoint_seconds: 600   # a checkpoint is 1.7 GB
