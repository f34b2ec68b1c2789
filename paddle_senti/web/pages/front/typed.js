// Reviews that are typed or pasted, with their verdicts as they are written.

const TYPING_PAUSE = 200, SHOWN_LINES = 20;

class Typed {
  /** `onExplore` gets several lines as a file. */
  constructor(onExplore) {
    Object.assign(this, {onExplore, isOneReview: false, hasWeights: false, records: [], failure: null, asking: null});
    this.box = element("textarea", {id: "review", name: "review", rows: 3, dir: "auto", oninput: () => this.changed()});
    this.label = element("label", {for: "review"});
    this.controls = element("div", {class: "actions"});
    this.verdicts = element("div", {id: "verdicts", "aria-live": "polite"});
    this.node = element("section", {class: "card stack"}, element("h2", null, this.label), this.box, this.controls, this.verdicts);
  }

  get lines() {
    return this.box.value.split("\n").filter(line => line.trim());
  }

  get texts() {
    return this.isOneReview && this.lines.length > 1 ? [this.box.value] : this.lines;
  }

  /** The old verdicts go at once, and an answer that is still on its way is never shown. */
  changed() {
    this.asking?.abort();
    Object.assign(this, {records: [], failure: null, asking: this.texts.length ? new AbortController() : null});
    const {asking} = this;
    if (asking) setTimeout(() => asking.signal.aborted || this.read(asking.signal), TYPING_PAUSE);
    this.draw();
  }

  async read(signal) {
    const question = {texts: this.texts.slice(0, SHOWN_LINES).map(text => text.toWellFormed()), explain: this.hasWeights};
    const outcome = await ask("POST", "analyze", question, {signal}).then(
      answer => ({records: answer.results}), failure => ({failure}));
    if (signal.aborted) return;
    Object.assign(this, outcome, {asking: null});
    this.draw();
  }

  serverChanged() {
    if (!server.isGone && this.failure instanceof ServerGone) this.changed();
  }

  draw() {
    const {lines, texts} = this, set = name => isOn => Object.assign(this, {[name]: isOn}).changed();
    const tryExample = () => {
      this.box.value = say("example");
      this.changed();
    };
    const explore = () => this.onExplore(new File(["\ufeff", texts.join("\n")], `${say("pasted")}.txt`));
    this.label.textContent = say("typeHeading");
    this.box.placeholder = say("example");
    fill(this.controls,
      !lines.length && button("tryExample", tryExample),
      texts.length > 1 && button("exploreLines", explore, {class: "primary"}, {n: texts.length}),
      lines.length > 1 && checkbox("asOne", say("asOne"), this.isOneReview, set("isOneReview")),
      lines.length > 0 && checkbox("withWeights", say("withWeights"), this.hasWeights, set("hasWeights")));
    fill(this.verdicts,
      this.asking && waiting(say("reading")),
      this.failure && problem(this.failure instanceof ServerGone ? say("notAnswered") : explained(this.failure)),
      this.records.length > 0 && [
        texts.length > SHOWN_LINES && element("p", {class: "notice"}, say("firstLines", {shown: SHOWN_LINES, n: texts.length})),
        this.records.map(verdict),
        Report.key({aspects: [1], opinions: [1], emotions: [1], explanation: this.hasWeights ? [1] : []}),
        this.records.some(record => record.language && record.emotions === null) && element("p", {class: "note"}, say("chineseEmotions")),
      ]);
  }
}

function verdict(record) {
  const opinions = record.opinions ?? [], quoted = spans => spans.map(span => `“${span.text}”`).join(" ");
  const finding = (name, label, words) => element("li", null,
    element("b", null, name), label ? Report.labelTag(label) : null, element("span", {class: "faint"}, words));
  return element("article", {class: "verdict"},
    element("p", {class: "about"},
      Report.labelTag(record.label),
      record.label && element("span", {class: "faint"}, Report.t("sureness", {n: Math.min(99, Math.floor(100 * record.probabilities[record.label]))})),
      record.mixed && element("span", {class: "faint"}, say("mixed"))),
    Report.highlight(record),
    record.known_words === 0 && element("p", {class: "note"}, say("noWordKnown")),
    element("ul", null,
      (record.aspects ?? []).map((aspect, at) => finding(aspect.text, aspect.label, quoted(opinions.filter(opinion => opinion.aspect === at)))),
      opinions.filter(opinion => opinion.aspect === null).map(opinion => finding(quoted([opinion]), opinion.label, null)),
      (record.emotions ?? []).map(emotion => finding(emotion.text, null, emotion.cause ? say("because") + emotion.cause.text : say("noCause")))));
}
