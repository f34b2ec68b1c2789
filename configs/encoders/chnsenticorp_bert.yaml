# BERT-base on ChnSentiCorp, which is for non-commercial use.
data:
  corpus: chnsenticorp

features:
  encoder: google-bert/bert-base-chinese

model:
  name: pretrained_classifier
  word_embeddings: frozen

training:
  epochs: 3
  keep: best_score
  batch_size: 32
  optimizer: adamw
  learning_rate: 0.0005
  body_learning_rate: 0.00003
  warmup: 0.1
  decay: linear
  clip_norm: 1
  checkpoint_seconds: 600
