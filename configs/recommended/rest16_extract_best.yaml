# The recommended aspect extractor, on SemEval-2016 restaurants: a small tagger that two models teach.
# Its teachers are trained first if they have not been.
data:
  corpus: rest16
  dev_examples: 150
  repeat: 4

lessons:
  - {teacher: rest16_bert_extract, texts: [review_text/restaurant_yelp.txt.gz], count: 15000}
  - {teacher: rest16_tagger, texts: [review_text/restaurant_yelp.txt.gz], count: 15000}

features:
  general_vectors: en
  domain_corpus: [review_text/restaurant_yelp.txt.gz, review_text/restaurant_zomato.txt.gz, review_text/restaurant_yelp_sentences.txt.gz]
  domain_epochs: 5

model:
  name: lstm_tagger
  members: 1
  dropout: 0.3
  word_dropout: 0.15

training:
  epochs: 5
  keep: last
  batch_size: 64
  optimizer: adam
  learning_rate: 0.003
  decay: linear
  clip_norm: 5
