# Position attention on labelled data alone: quick, and a start for your own data.
data:
  corpus: laptop14
  dev_examples: 150
  also_train_on: [rest14]

features:
  general_vectors: en
  domain_corpus: [review_text/laptop.txt.gz, review_text/electronics.txt.gz]

model:
  name: position_attention
  members: 3

training:
  epochs: 12
  average_from: 5
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.002
  clip_norm: 5
  max_imbalance: null
