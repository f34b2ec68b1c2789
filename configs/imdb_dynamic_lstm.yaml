# The single LSTM of the chapter's third script on IMDB, with the book's recipe.
data:
  corpus: imdb_book   # all 25,000 training reviews, with the book's dictionary of 5,147 words

model:
  name: dynamic_rnn_lstm
  emb_dim: 128
  hid_dim: 512        # as in Fluid, the LSTM has a quarter as many units

training:
  epochs: 1
  batch_size: 128
  optimizer: adagrad
  learning_rate: 0.002
  test_every: null    # the chapter scores the test set every 10 steps
