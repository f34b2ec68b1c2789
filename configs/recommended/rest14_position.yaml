# Position attention on SemEval-2014 restaurants alone.
data:
  corpus: rest14
  dev_examples: 150

features:
  general_vectors: en
  domain_corpus: [review_text/restaurant_yelp.txt.gz, review_text/restaurant_zomato.txt.gz, review_text/restaurant_yelp_sentences.txt.gz]
  domain_epochs: 5

model:
  name: position_attention
  members: 3

training:
  epochs: 16
  average_from: 6
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.002
  clip_norm: 5
  max_imbalance: null
