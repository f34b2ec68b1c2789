# The recommended model for aspect polarity, on SemEval-2014 laptops: a small network that BERT teaches.
# Its teachers are trained first if they have not been.
data:
  corpus: laptop14
  dev_examples: 150
  repeat: 2
  also_train_on: [rest14]

lessons:
  - {teacher: laptop14_bert_polarity, extractor: laptop14_tagger, texts: [review_text/laptop.txt.gz], count: 18000}
  - {teacher: rest14_bert_polarity, extractor: rest14_tagger, texts: [review_text/restaurant_yelp.txt.gz], count: 22000}

features:
  general_vectors: en
  domain_corpus: [review_text/laptop.txt.gz, review_text/electronics.txt.gz]

model:
  name: position_attention
  members: 2
  dropout: 0.4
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
