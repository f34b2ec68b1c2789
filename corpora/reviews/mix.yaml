# How many documents each of the two stages of `reviews` draws from each set. A set that is smaller is repeated.
# No aspect label comes from books, groceries, pets, toys or cosmetics in Chinese, which are scored as unseen domains.

counts:
  written_en: [11000, 4200]
  written_zh: [9400, 3800]
  written_sentences: [4600, 2300]
  written_other: [900, 400]
  written_indirect: [0, 800]
  dmaste_beauty: [528, 150]
  dmaste_electronics: [1382, 400]
  dmaste_fashion: [829, 250]
  dmaste_home: [1043, 300]
  dmaste_beauty_tokenised: [400, 350]
  dmaste_electronics_tokenised: [900, 950]
  dmaste_fashion_tokenised: [600, 550]
  dmaste_home_tokenised: [800, 720]
  memd_clothing: [400, 200]
  memd_hotel: [400, 0]
  memd_laptop: [400, 400]
  memd_restaurant: [600, 400]
  opener_en: [400, 0]
  mams: [2500, 4200]
  tsa_md: [658, 200]
  m_absa_zh_laptop: [800, 300]
  sighan2024_dimabsa: [5000, 1200]
  amazon_stars_book: [60, 60]
  amazon_stars_electronics: [60, 60]
  amazon_stars_fashion: [60, 60]
  amazon_stars_grocery: [60, 60]
  amazon_stars_home: [60, 60]
  amazon_stars_pet: [60, 60]
  amazon_stars_toy: [60, 60]
  womens_clothing: [300, 200]
  cebab: [2500, 500]
  imdb: [200, 260]
  sst2: [2500, 1000]
  sst2_phrases: [4000, 1200]
  sst_neutral_phrases: [500, 200]
  uci_phone: [900, 0]
  uci_restaurant: [900, 0]
  tweeteval: [3000, 5000]
  tweet_sentiment_extraction: [1500, 1200]
  vader_amazon: [600, 400]
  vader_editorials: [400, 500]
  vader_tweets: [600, 400]
  goemotions: [500, 400]
  online_shopping: [3600, 5000]
  nlpcc2014_sc: [1200, 800]
  smp2020_general: [400, 200]
  nlpcc2013_emotion: [400, 500]
  lex_vader: [700, 300]
  lex_afinn: [400, 100]
  lex_emoji: [116, 116]

# Sentences of those sets that a language model labelled: see labelled.py.
labelled:
  labelled_en: [0, 22000]
  labelled_zh: [0, 6500]

# Made from the written examples and SIGHAN's: see made.py.
made:
  joined_en: [3000, 1500]
  joined_zh: [3500, 2200]
  among_facts_en: [80, 150]
  among_facts_zh: [50, 80]
  identities_en: [600, 500]
  identities_zh: [250, 250]

# Drawn with equal numbers of praise and complaints, and half as many in between, as most customers give five stars.
balanced: [amazon_stars_book, amazon_stars_electronics, amazon_stars_fashion, amazon_stars_grocery, amazon_stars_home,
  amazon_stars_pet, amazon_stars_toy, womens_clothing]

# These mark only an opinion's head word, often without its negation.
without_opinions: [memd_clothing, memd_hotel, memd_laptop, memd_restaurant]

longest: 2600   # characters

# Scored after training. The domains that are left out of it come first.
dev: {dmaste_book: 40, dmaste_grocery: 40, dmaste_pet: 40, dmaste_toy: 40, zhijiang_makeup: 80, dynasent_r1: 200,
  dynasent_r2: 200, mams: 60, written_en: 100, written_zh: 100}

# The fast tier learns these sets whole, and also their sentences and clauses as `reviews` labels them.
fast_tier:
  en: [imdb, sst2_phrases, sst_neutral_phrases, cebab, tweeteval, vader_amazon, vader_tweets, uci_phone, uci_restaurant,
    memd_laptop, memd_restaurant, memd_clothing, amazon_stars_electronics, amazon_stars_home, womens_clothing, written_en,
    written_sentences]
  zh: [online_shopping, nlpcc2014_sc, sighan2024_dimabsa, m_absa_zh_laptop, written_zh]
