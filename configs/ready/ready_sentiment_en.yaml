# Rebuilds the ready model sentiment-en.
data:
  corpus: imdb+sst2_phrases+laptop16_sentences+rest16_sentences

lessons:
  - {teacher: minilm_sentences, texts: [review_text/laptop.txt.gz, review_text/electronics.txt.gz], count: 35000, confidence: 0.92, longest: 160}
  - {teacher: minilm_sentences, texts: [review_text/restaurant_yelp.txt.gz, review_text/restaurant_zomato.txt.gz, review_text/restaurant_yelp_sentences.txt.gz], count: 30000, by_sentence: false, confidence: 0.92, longest: 200}

features:
  max_ngrams: 520000
  max_words: 25000

model:
  name: ngram_cnn

training:
  epochs: 2
  batch_size: 64
  optimizer: adam
  learning_rate: 0.002
  decay: linear
  reuse_dev: true
