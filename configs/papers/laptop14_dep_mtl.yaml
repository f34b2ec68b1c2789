# Aspect polarity on SemEval-2014 laptops: an attention LSTM that also learns to parse, with the paper's recipe.
data:
  corpus: laptop14
  dev_examples: 150
  treebank: ewt         # in place of the Penn Treebank, which is not free

features:
  general_vectors: en
  max_words: 10000

model:
  name: dependency_attention
  hidden: 300
  dropout: 0.5
  parser_weight: 0.01   # lambda; 0 is the baseline

training:
  epochs: 10
  keep: last
  batch_size: 32
  optimizer: rmsprop
  learning_rate: 0.001
  decay: linear
  max_imbalance: null
