model:
  name: ngram_cnn
training:
  epochs: 4
  batch_size: 64
  optimizer: adam
  learning_rate: 0.002
  decay: linear
  reuse_dev: true
