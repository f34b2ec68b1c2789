# Fine-tuned BERT for aspect polarity on SemEval-2014 restaurants.
data:
  corpus: rest14
  dev_examples: 150

features:
  encoder: google-bert/bert-base-uncased

model:
  name: pretrained_polarity

training:
  epochs: 3
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.00005
  warmup: 0.1
  decay: linear
  max_imbalance: null
  checkpoint_seconds: 600   # a checkpoint is 1.7 GB
