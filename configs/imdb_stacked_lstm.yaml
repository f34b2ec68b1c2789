# The book's stacked bidirectional LSTM on IMDB, with the book's recipe.
data:
  corpus: imdb_book   # all 25,000 training reviews, with the book's dictionary of 5,147 words

model:
  name: stacked_lstm_net
  emb_dim: 128
  hid_dim: 512        # as in Fluid, each LSTM has a quarter as many units
  stacked_num: 3

training:
  epochs: 1
  batch_size: 128
  optimizer: adagrad
  learning_rate: 0.002
  test_every: null    # the chapter scores the test set every 10 steps
