# The recommended model for aspect polarity, on SemEval-2014 restaurants: a small network that BERT teaches.
# Its teachers are trained first if they have not been.
data:
  corpus: rest14
  dev_examples: 150
  repeat: 2

lessons:
  - {teacher: rest14_bert_polarity, extractor: rest14_tagger, texts: [review_text/restaurant_yelp.txt.gz], count: 22000}

features:
  general_vectors: en
  domain_corpus: [review_text/restaurant_yelp.txt.gz, review_text/restaurant_zomato.txt.gz, review_text/restaurant_yelp_sentences.txt.gz]
  domain_epochs: 5

model:
  name: position_attention
  members: 1
  dropout: 0.3
  word_dropout: 0.05

training:
  epochs: 5
  keep: last
  batch_size: 64
  optimizer: adam
  learning_rate: 0.003
  decay: linear
  clip_norm: 5
  max_imbalance: null
