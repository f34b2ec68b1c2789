# A small, fast English aspect polarity model, from data that is for research only.
# Its teachers are trained first if they have not been.
data:
  corpus: laptop14+rest14+rest16
  dev_examples: 300
  repeat: 2

lessons:
  - {teacher: laptop14_bert_polarity, extractor: laptop14_tagger, texts: [review_text/laptop.txt.gz], count: 18000}
  - {teacher: rest14_bert_polarity, extractor: rest14_tagger, texts: [review_text/restaurant_yelp.txt.gz], count: 22000}

features:
  general_vectors: en
  domain_corpus: [review_text/laptop.txt.gz, review_text/electronics.txt.gz, review_text/restaurant_zomato.txt.gz, review_text/restaurant_yelp_sentences.txt.gz]
  domain_epochs: 5
  keep_vectors: 30000
  merge_to: 224

model:
  name: position_attention
  members: 1
  dropout: 0.3
  word_dropout: 0.05

training:
  epochs: 4
  keep: last
  batch_size: 64
  optimizer: adam
  learning_rate: 0.003
  decay: linear
  clip_norm: 5
  max_imbalance: null
