// The panel that lists the reviews behind a number, whole, with their rows and columns.

const REVIEWS_AT_ONCE = 50, TYPING_PAUSE = 150;

/** For each order, a review's rank; the lowest comes first. */
const ORDERS = {
  clearest: (review, {side}) => -(review.sureness ?? 0) - (toneOf(review.label) === side ? 1 : 0),
  newest: review => -(review.day ?? 0),
  file: review => review.index,
  unsure: review => review.sureness ?? 2,
};

class Reader {
  constructor(view) {
    Object.assign(this, {view, filter: {}, order: "clearest", shown: REVIEWS_AT_ONCE, cards: new Map()});
    this.heading = element("h2", {id: "reader-heading", "aria-live": "polite"});
    this.controls = element("div", {class: "filters"});
    this.list = element("div", {class: "list"});
    this.closer = element("button", {type: "button", class: "screen-only", autofocus: true, onclick: () => this.dialog.close()});
    let timer;
    this.search = element("input", {type: "search", name: "search", oninput: () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.change({search: this.search.value}), TYPING_PAUSE);
    }});
    const closeFromOutside = event => event.target === this.dialog && this.dialog.close();
    this.dialog = element("dialog", {class: "reader", "aria-labelledby": "reader-heading", onmousedown: closeFromOutside},
      element("header", null, element("div", {class: "title"}, this.heading, this.closer), this.search, this.controls), this.list);
  }

  open(filter, order = this.order) {
    Object.assign(this, {filter: {}, order});
    this.search.value = filter.search ?? "";
    if (!this.dialog.open) this.dialog.showModal();
    this.change(filter);
  }

  change(fields) {
    Object.assign(this, {filter: {...this.filter, ...fields}, shown: REVIEWS_AT_ONCE});
    this.draw();
    this.list.scrollTop = this.dialog.scrollTop = 0;
  }

  draw() {
    if (!this.dialog.open) return;
    const {collection, choices} = this.view, {filter} = this, change = fields => this.change(fields);
    const matches = collection.select(filter), rank = ORDERS[this.order];
    const listed = matches.filter(review => review.hasText).map(review => [review, -rank(review, filter)]);
    const orders = Object.keys(ORDERS).filter(order => order !== "newest" || choices.periods.length);

    this.heading.textContent = t("reviewCount", {n: matches.length});
    this.closer.textContent = t("close");
    this.search.placeholder = this.search.ariaLabel = t("search");
    keepingFocus(this.controls, () => refill(this.controls,
      opinionControls(collection, filter, change),
      scopeControls(collection, choices, filter, change),
      choice("order", t("order"), orders.map(order => [order, t(order)]), this.order, order => this.open(this.filter, order)),
      clearButton(filter, () => this.open({}))));

    const scrolled = this.list.scrollTop, isSearch = searchWords(filter.search).length > 0;
    this.cards.clear();
    refill(this.list,
      collection.isSampled && element("p", {class: "notice"},
        isSearch ? t("searchedSample", {n: collection.textCount}) : t("sampleOfMatches", {n: listed.length})),
      matches.length ? key({aspects: [1], opinions: [1], emotions: collection.emotions}) : note(t("nothingHere")));
    this.append(commonestFirst(listed).map(([review]) => review), 0);
    this.list.scrollTop = scrolled;
  }

  append(reviews, from) {
    for (const review of reviews.slice(from, this.shown)) this.list.append(this.card(review));
    if (this.shown >= reviews.length) return;
    const onclick = event => {
      const next = this.shown;
      this.shown *= 2;
      event.currentTarget.remove();
      this.append(reviews, next);
    };
    this.list.append(element("button", {type: "button", class: "more", onclick}, t("showMore", {n: reviews.length - this.shown})));
  }

  card(review) {
    const {collection, hooks} = this.view, words = searchWords(this.filter.search);
    const cells = collection.columns.map((name, at) => [name, review.cells[at]]).filter(([, cell]) => cell);
    const card = element("article", {class: "review"},
      element("p", {class: "about"},
        labelTag(review.label),
        review.sureness !== null && faint(review.sureness === 1 ? t("checked") : t("sureness", {n: Math.floor(100 * review.sureness)})),
        element("span", {class: "row faint"}, t("rowNumber", {n: String(review.row)}))),
      highlight(review.record, {topic: this.filter.topic ?? null, words}),
      review.mentions.length > 0 && element("p", {class: "about"}, review.mentions.map(code => (
        element("span", {class: "mention", "data-tone": sideOf(code), title: t(sideOf(code))}, collection.topicName(topicOf(code)))
      ))),
      element("dl", null, cells.map(([name, cell]) => (
        element("div", null, element("dt", null, name), element("dd", null, marks({text: cell}, {words})))
      ))),
      hooks.reviewActions && element("div", {class: "actions screen-only"}, hooks.reviewActions(review)));
    this.cards.set(review, card);
    return card;
  }

  redrawCard(review) {
    this.cards.get(review)?.replaceWith(this.card(review));
  }
}
