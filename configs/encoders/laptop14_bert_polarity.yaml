# Fine-tuned BERT for aspect polarity on SemEval-2014 laptops.
init_from: rest14_bert_polarity   # trained first, if it has not been

data:
  corpus: laptop14
  dev_examples: 150

model:
  name: pretrained_polarity

training:
  epochs: 2
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.00003
  warmup: 0.1
  decay: linear
  max_imbalance: null
  checkpoint_seconds: 600   # a checkpoint is 1.7 GB
