# The LSTM tagger on SemEval-2014 laptops alone: quick, and a start for your own data. It teaches laptop14_extract_best.
data:
  corpus: laptop14
  dev_examples: 150

features:
  general_vectors: en
  domain_corpus: [review_text/laptop.txt.gz, review_text/electronics.txt.gz]

model:
  name: lstm_tagger
  members: 3

training:
  epochs: 24
  average_from: 10
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.002
  clip_norm: 5
