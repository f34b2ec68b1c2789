// Correcting labels, and training a model on the corrections.

class Labels {
  constructor(results) {
    Object.assign(this, {results, file: results.file, meter: new Meter(), drawn: null});
    this.node = element("section", {id: "labels", class: "card stack screen-only"});
  }

  checkButton() {
    return button("checkLabels", () => this.results.view.read({order: "unsure"}));
  }

  underReview(review) {
    const checked = this.file.state.checked[review.index];
    const choice = label => element("button", {
      type: "button", name: `label:${review.index}:${label}`, "aria-pressed": String(label === checked), class: "label",
      title: label === checked && say("checked"),
      onclick: () => this.relabel(review, label === checked ? null : label),
    }, Report.labelTag(label));
    return review.label !== null && [
      element("span", {class: "faint"}, say("itIs")),
      this.results.view.labels.map(choice),
    ];
  }

  /** A label is shown as changed only once the server has it. */
  relabel(review, label) {
    status.during("working", async () => {
      await this.file.change("PUT", `/labels/${review.index}`, {label});
      this.file.hasUnsavedLabels = true;
      const focused = document.activeElement.name;
      if (label === null) await this.results.load();
      else this.results.view.relabel(review, label);
      document.getElementsByName(focused)[0]?.focus({preventScroll: true});
      if (label !== null && this.file.checkedCount === LIMITS.leastChecked) status.tell(say("enoughChecked", {n: LIMITS.leastChecked}));
      this.draw();
    });
  }

  start(method, path, body) {
    status.during("working", async () => {
      await this.file.change(method, path, body);
      this.results.onWork();
    });
  }

  draw() {
    const {state, checkedCount} = this.file, isTraining = state.work?.kind === "training";
    if (isTraining) this.meter.showWork(state.work);
    const shown = JSON.stringify([Report.language(), {...state, work: isTraining}]);
    if (shown === this.drawn) return;
    this.drawn = shown;

    const missing = LIMITS.leastChecked - checkedCount;
    const train = () => this.start("POST", "/training");
    this.node.hidden = !checkedCount && !state.has_model && !isTraining;
    fill(this.node,
      element("h2", null, say("checkedCount", {n: checkedCount})),
      isTraining ? this.meter.node : !state.has_model && element("p", {class: "faint"}, missing > 0 ? say("checkMore", {n: missing}) : say("canTrain")),
      element("div", {class: "actions"},
        isTraining ? button("cancel", () => this.start("DELETE", "/work"))
          : button(state.has_model ? "trainAgain" : "train", train, {class: !state.has_model && "primary", disabled: missing > 0}),
        this.checkButton(),
        this.results.downloadButton("corrections", "corrections.csv")),
      state.has_model && !isTraining && this.trained(state));
  }

  trained({scores, analysed}) {
    const use = trained => () => this.start("POST", "/analysis", {...analysed, trained});
    return [
      scores ? comparison(scores) : element("p", null, say("noScore")),
      element("div", {class: "actions"},
        analysed.trained ? button("useReady", use(false)) : button("useTrained", use(true), {class: scores?.after > scores?.before && "primary"}),
        this.results.downloadButton("model", "model.zip"),
        analysed.trained && element("span", {class: "faint"}, say("usesTrained"))),
    ];
  }
}

function comparison({reviews, before, after, margin}) {
  const score = (key, share) => element("p", {id: key}, element("small", null, say(key)), element("b", null, `${Math.round(100 * share)}%`));
  const outcome = Math.abs(after - before) <= margin ? "tooClose" : after > before ? "better" : "worse";
  return [
    element("div", {class: "scores"}, score("before", before), score("after", after)),
    element("p", null, say(outcome)),
    element("p", {class: "note"}, say("scoreMethod", {n: reviews, margin: Math.round(100 * margin)})),
  ];
}
