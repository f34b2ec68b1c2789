// The whole view: a page of findings about the reviews in scope, and the reader that every number opens.

/** The reviews that pass the page's filter, what is found in them, and links to them. */
class Scene {
  constructor(view) {
    const {collection} = view, reviews = collection.select(view.scope);
    Object.assign(this, {collection, reviews, tally: new Tally(collection, reviews), calendar: new Calendar(collection, reviews)});
    this.steps = this.calendar.days.length ? this.calendar.steps(this.calendar.usualUnit) : [];
    this.changes = findChanges(collection, this.steps);
    this.groupings = collection.groupings.map((_, grouping) => compareGroups(collection, reviews, this.tally, grouping));
    this.costs = findCosts(collection, reviews);
    this.read = filter => view.reader.open(narrowed(view.scope, filter));
    this.link = (filter, ...children) => element("button", {type: "button", class: "link", onclick: () => this.read(filter)}, children);
  }
}

class View {
  constructor(root, data, hooks) {
    Object.assign(this, {root, hooks, scope: {}, unit: null, page: element("div", {class: "view"})});
    this.reader = new Reader(this);
    this.draw = this.draw.bind(this);
    if (!isLanguageChosen) setLanguage(data.language);
    refill(root, this.page, this.reader.dialog);
    this.update(data);
    document.addEventListener("languagechange", this.draw);
  }

  get topics() { return this.collection.topics; }
  get labels() { return this.collection.labels; }

  /** Shows other data for the same file, such as after a topic was renamed. */
  update(data) {
    const topicName = this.collection?.topics[this.reader.filter.topic]?.name;
    this.collection = new Collection(data);
    this.choices = listChoices(this.collection);
    this.reader.filter.topic = this.topics.find(topic => topic.name === topicName)?.index;
    this.scene = new Scene(this);
    this.draw();
  }

  /** The reader's list stays as it is, so that nothing moves under somebody who is correcting it. */
  relabel(review, label) {
    review.label = label;
    review.sureness = 1;
    this.scene = new Scene(this);
    this.drawPage();
    this.reader.redrawCard(review);
  }

  read({order, label, ...filter} = {}) {
    this.reader.open(narrowed(this.scope, label ? {...filter, labels: [label]} : filter), order);
  }

  destroy() {
    document.removeEventListener("languagechange", this.draw);
    this.reader.dialog.close();
    refill(this.root);
  }

  draw() {
    this.drawPage();
    this.reader.draw();
  }

  setScope(scope) {
    Object.assign(this, {scope, unit: null});
    this.scene = new Scene(this);
    this.drawPage();
  }

  drawPage() {
    keepingFocus(this.page, () => refill(this.page, this.header(), this.filters(), this.scene.tally.total ? this.sections() : note(t("nothingHere"))));
  }

  header() {
    const {collection, tally, calendar, link} = this.scene;
    const facts = [
      link({}, t("reviewCount", {n: tally.total})),
      calendar.days.length > 0 && periodName(calendar.span),
      tally.rated > 0 && link({isRated: true}, t("averageStars", {stars: tally.stars.toFixed(2), scale: collection.rating.scale})),
      collection.emptyRows > 0 && tally.total === collection.reviews.length && t("emptyRows", {n: collection.emptyRows}),
    ];
    return element("header", null,
      element("div", null,
        element("h1", null, collection.title),
        element("p", {class: "facts"}, facts.filter(Boolean).map(fact => element("span", null, fact)))),
      element("div", {class: "actions screen-only"},
        this.hooks.headerActions?.(), element("button", {type: "button", onclick: () => print()}, t("print")), languageSwitch()));
  }

  filters() {
    const {collection, scope} = this, search = element("input", {type: "search", name: "search", placeholder: t("search"), "aria-label": t("search")});
    const onkeydown = event => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();  // or the key would go on to press the reader's first button
      this.read({search: search.value});
    };
    search.addEventListener("keydown", onkeydown);
    return [
      element("div", {class: "filters"},
        scopeControls(collection, this.choices, scope, fields => this.setScope({...scope, ...fields})),
        clearButton(scope, () => this.setScope({})),
        element("span", {class: "search screen-only", role: "search"}, search,
          element("button", {type: "button", onclick: () => this.read({search: search.value})}, t("find")))),
      collection.isSampled && element("p", {class: "notice"}, t("sampled", {all: collection.reviews.length, n: collection.textCount})),
    ];
  }

  sections() {
    const {scene} = this;
    const onUnit = unit => {
      this.unit = unit;
      this.drawPage();
    };
    return [
      mixSection(scene),
      findingsSection(scene),
      scene.collection.features.length > 0 && element("div", {class: "pair"}, rankingSection(scene, "negative"), rankingSection(scene, "positive")),
      trendSection(scene, this.unit ?? scene.calendar.usualUnit, onUnit),
      scene.groupings.map((groups, grouping) => groupsSection(scene, groups, grouping)),
      costsSection(scene),
      topicsSection(scene, this.hooks),
      emotionsSection(scene),
      element("footer", null, element("h2", null, t("methodHeading")), note(t("method"))),
    ];
  }
}

/**
 * Shows `data`, from web/view_data.py, in `root`. The hooks are optional, and each gives elements to add:
 * `headerActions()`, `topicsActions()`, `topicActions(topic)` and `reviewActions(review)`.
 */
function mount(root, data, hooks = {}) {
  return new View(root, data, hooks);
}
