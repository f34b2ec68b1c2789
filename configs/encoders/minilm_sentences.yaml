# A small fine-tuned encoder for review sentences. It teaches sentiment-en.
data:
  corpus: sst2+laptop16_sentences+rest16_sentences

features:
  encoder: sentence-transformers/all-MiniLM-L6-v2

model:
  name: pretrained_classifier

training:
  epochs: 2
  keep: last
  batch_size: 32
  optimizer: adam
  learning_rate: 0.0001
  warmup: 0.1
  decay: linear
  checkpoint_seconds: 120
