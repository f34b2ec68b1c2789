# How many documents each stage of `reviews` draws from each set: [broad, focused]. A set that is smaller is repeated.
# No aspect label comes from books, groceries, pets, toys or cosmetics in Chinese, which are scored as unseen domains.

counts:
  written_en: [11000, 11000]
  written_zh: [9500, 9500]
  written_sentences: [4600, 4600]
  written_other: [1000, 1000]
  dmaste_beauty: [528, 528]
  dmaste_electronics: [1382, 1382]
  dmaste_fashion: [829, 829]
  dmaste_home: [1043, 1043]
  dmaste_beauty_tokenised: [528, 528]
  dmaste_electronics_tokenised: [1382, 1382]
  dmaste_fashion_tokenised: [829, 829]
  dmaste_home_tokenised: [1043, 1043]
  memd_clothing: [1623, 500]
  memd_hotel: [1500, 300]
  memd_laptop: [2794, 1000]
  memd_restaurant: [3556, 1000]
  oats_hotel: [3000, 500]
  opener_en: [1324, 300]
  mams: [8390, 4195]
  tsa_md: [658, 658]
  m_absa_zh_laptop: [1238, 1238]
  sighan2024_dimabsa: [6020, 4000]
  diaasq: [1000, 0]
  sentfin: [1000, 0]
  amazon_stars_book: [700, 200]
  amazon_stars_electronics: [700, 200]
  amazon_stars_fashion: [700, 200]
  amazon_stars_grocery: [700, 200]
  amazon_stars_home: [700, 200]
  amazon_stars_pet: [700, 200]
  amazon_stars_toy: [700, 200]
  womens_clothing: [4000, 1500]
  cebab: [9672, 3000]
  imdb: [5000, 1500]
  cad_imdb: [800, 0]
  sst2: [6886, 4000]
  sst2_phrases: [16000, 3000]
  sst_neutral_phrases: [2000, 500]
  uci_phone: [915, 500]
  uci_restaurant: [908, 900]
  tweeteval: [9389, 7000]
  tweet_sentiment_extraction: [8000, 1000]
  vader_amazon: [2764, 1500]
  vader_editorials: [2000, 500]
  vader_tweets: [2893, 1000]
  goemotions: [5000, 500]
  online_shopping: [24000, 10000]
  nlpcc2014_sc: [7000, 3000]
  bdci2018_car: [1000, 0]
  smp2020_general: [3000, 500]
  nlpcc2013_emotion: [3000, 500]
  lex_vader: [1688, 500]
  lex_afinn: [783, 300]
  lex_emoji: [128, 128]

# Made from the written examples and SIGHAN's: see made.py.
made:
  joined_en: [5000, 4000]
  joined_zh: [6000, 5000]
  among_facts_en: [250, 200]
  among_facts_zh: [150, 120]
  identities_en: [1200, 1000]
  identities_zh: [400, 400]

# Drawn with equal numbers of praise and complaints, and half as many in between, as most customers give five stars.
balanced: [amazon_stars_book, amazon_stars_electronics, amazon_stars_fashion, amazon_stars_grocery, amazon_stars_home,
  amazon_stars_pet, amazon_stars_toy, womens_clothing]

# These mark only an opinion's head word, often without its negation.
without_opinions: [memd_clothing, memd_hotel, memd_laptop, memd_restaurant]

longest: 2600   # characters

# Scored after each stage. The domains that are left out of training come first.
dev: {dmaste_book: 160, dmaste_grocery: 175, dmaste_pet: 170, dmaste_toy: 175, zhijiang_makeup: 170, dynasent_r1: 900,
  dynasent_r2: 720, mams: 300, written_en: 400, written_zh: 300}

# The fast tier learns these sets whole, and also their sentences and clauses as `reviews` labels them.
fast_tier:
  en: [imdb, sst2_phrases, sst_neutral_phrases, cebab, tweeteval, vader_amazon, vader_tweets, uci_phone, uci_restaurant,
    memd_laptop, memd_restaurant, memd_clothing, amazon_stars_electronics, amazon_stars_home, womens_clothing, written_en,
    written_sentences]
  zh: [online_shopping, nlpcc2014_sc, sighan2024_dimabsa, m_absa_zh_laptop, written_zh]
