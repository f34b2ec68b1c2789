# DE-CNN on SemEval-2014 laptops, with the paper's recipe. docs/aspects.md lists the switches for its ablations.
data:
  corpus: laptop14
  dev_examples: 150

features:
  general_vectors: en
  domain_corpus: [review_text/laptop.txt.gz, review_text/electronics.txt.gz]
  domain_window: 2    # in place of fastText's 5; it suits this far smaller corpus

model:
  name: de_cnn
  dropout: 0.55

training:
  epochs: 200
  batch_size: 128
  optimizer: adam
  learning_rate: 0.0001
  clip_norm: 1
