data:
  file: reviews.csv
features:
  encoder: ernie
model:
  dropout: 0
  name: pretrained_classifier
training:
  batch_size: 8
  checkpoint_seconds: 0
  clip_norm: 1
  epochs: 2
  keep: last
  learning_rate: 0.01
  optimizer: adam
