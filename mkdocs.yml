# The manual as a site: `pip install -r requirements/docs.txt`, then `mkdocs build --strict` or `mkdocs serve`.
site_name: paddle_senti
site_description: Sentiment analysis native to PaddlePaddle, for English and Chinese
use_directory_urls: false   # so that the pages also open straight from the disk
hooks: [docs/site/hooks.py]
watch: [tutorials, paddle_senti]
extra_css: [site/style.css]
exclude_docs: |
  *.py
  !/examples/*.py
  __pycache__/
not_in_nav: |
  /benchmarks/
  /examples/

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false   # nothing is loaded from the web
  features: [content.code.copy, navigation.footer, navigation.sections]

plugins:
  - search:
      lang: [en, zh]
      separator: '[\s\u200b\-]'
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_labels: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

markdown_extensions:
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.highlight
  - pymdownx.superfences
  - attr_list
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}   # the same anchors as on GitHub

nav:
  - index.md
  - Analysing reviews:
      - getting-started.md
      - ready-models.md
      - topics.md
      - report.md
      - own-data.md
      - commercial-use.md
  - Tutorials:
      - tutorials/README.md
      - tutorials/book_en.md
      - From a spreadsheet to a report: tutorials/spreadsheet.md
      - tutorials/de_cnn.md
      - tutorials/dependency_multitask.md
      - tutorials/tree_bigru.md
      - tutorials/conv_memnet.md
      - tutorials/deployment.md
  - Programs and servers:
      - python.md
      - api.md
      - serving.md
      - deployment.md
      - runs.md
  - The book and the papers:
      - book.md
      - aspects.md
      - emotion-causes.md
      - punctuation.md
      - pretrained.md
  - Reference:
      - config.md
      - limits.md
      - results.md
      - Model cards:
          - paddle_senti/ready/reviews.md
          - paddle_senti/ready/sentiment-en.md
          - paddle_senti/ready/sentiment-zh.md
          - paddle_senti/ready/causes-zh.md
          - paddle_senti/ready/parser-en.md
      - corpora/README.md
  - The project:
      - Overview: overview.md
      - architecture.md
      - CONTRIBUTING.md
      - CHANGELOG.md
  - 中文:
      - zh/getting-started.md
      - zh/files.md
      - zh/analyze.md
      - zh/report.md
      - zh/page.md
      - zh/own-labels.md
      - zh/commercial-use.md
      - tutorials/book_zh.md
      - 项目概览: zh/overview.md
