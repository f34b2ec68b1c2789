# DE-CNN on SemEval-2016 restaurants, with the paper's recipe. docs/aspects.md lists the switches for its ablations.
data:
  corpus: rest16
  dev_examples: 150

features:
  general_vectors: en
  domain_corpus: [review_text/restaurant_yelp.txt.gz, review_text/restaurant_zomato.txt.gz, review_text/restaurant_yelp_sentences.txt.gz]
  domain_epochs: 5      # the paper has 30; this corpus is five times the size of the laptop one

model:
  name: de_cnn
  dropout: 0.55

training:
  epochs: 200
  batch_size: 128
  optimizer: adam
  learning_rate: 0.0001
  clip_norm: 1
