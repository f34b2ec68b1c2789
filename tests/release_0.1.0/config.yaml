model: {name: stacked_lstm_net, emb_dim: 4, hid_dim: 8}
training: {epochs: 2, batch_size: 16, optimizer: adam, learning_rate: 0.05, keep: last, checkpoint_seconds: 0}
