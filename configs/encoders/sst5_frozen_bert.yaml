# The tree-BiGRU paper's baseline: its classifier on frozen BERT.
data:
  corpus: sst5

features:
  encoder: google-bert/bert-base-uncased
  max_pieces: 128

model:
  name: pretrained_classifier
  frozen: true
  dropout: 0.3

training:
  epochs: 15
  keep: best_score
  batch_size: 64
  optimizer: adam
  learning_rate: 0.001
  decay: linear
  clip_norm: 5
  max_imbalance: null
  checkpoint_seconds: 600
