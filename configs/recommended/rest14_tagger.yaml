# The LSTM tagger on SemEval-2014 restaurants alone. It finds the aspects that rest14_polarity_best learns from.
data:
  corpus: rest14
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
