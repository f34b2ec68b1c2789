# The LSTM tagger on SemEval-2016 restaurants alone. It teaches rest16_extract_best.
data:
  corpus: rest16
  dev_examples: 150

features:
  general_vectors: en
  domain_corpus: [review_text/restaurant_yelp.txt.gz, review_text/restaurant_zomato.txt.gz, review_text/restaurant_yelp_sentences.txt.gz]
  domain_epochs: 5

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
