# The n-gram model: linear models on n-grams beside a CNN, blended and calibrated on development data.
# `-o model.cnns=0` is the faster, linear-only setting.
model:
  name: ngram_cnn

training:
  epochs: 8
  max_steps: 1600       # keeps a large file to about a minute; the linear part always reads all of it
  batch_size: 64
  optimizer: adam
  learning_rate: 0.002
  decay: linear
  reuse_dev: true
