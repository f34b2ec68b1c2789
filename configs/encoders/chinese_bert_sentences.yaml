# Fine-tuned BERT for short Chinese reviews. It teaches sentiment-zh.
data:
  corpus: online_shopping
  without: [chnsenticorp]   # non-commercial
  longest: 40
  limit: 9000

features:
  encoder: google-bert/bert-base-chinese

model:
  name: pretrained_classifier

training:
  epochs: 1
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.00004
  warmup: 0.1
  decay: linear
  checkpoint_seconds: 600   # a checkpoint is 1.7 GB
