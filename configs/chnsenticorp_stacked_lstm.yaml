# The book's stacked LSTM on ChnSentiCorp (non-commercial use only). The corpus is small, so it takes several passes.
data:
  corpus: chnsenticorp

features:
  tokenizer: jieba      # or standard, which reads a character at a time
  min_count: 2

model:
  name: stacked_lstm_net
  emb_dim: 128
  hid_dim: 512

training:
  epochs: 10
  patience: 2
  batch_size: 128
  optimizer: adagrad
  learning_rate: 0.002
