// What all the screens are made of: buttons, forms in dialogs, progress, and the line of status.

const {element} = Report;

function fill(parent, ...children) {
  const name = parent.contains(document.activeElement) && document.activeElement.name;
  parent.replaceChildren(...element("div", null, children).childNodes);
  if (name) parent.querySelector(`[name="${CSS.escape(name)}"]`)?.focus({preventScroll: true});
}

/** It is named after its phrase. */
function button(key, onclick, attributes, values) {
  return element("button", {type: "button", name: key, onclick, ...attributes}, say(key, values));
}

function field(label, control, hint) {
  return element("label", {class: "field"}, element("b", null, label), control, hint && element("small", null, hint));
}

function checkbox(name, label, checked, onChange) {
  return element("label", {class: "check"},
    element("input", {type: "checkbox", name, checked, onchange: event => onChange(event.target.checked)}), label);
}

function waiting(text) {
  return element("span", {class: "waiting"}, text);
}

function problem(text) {
  return element("p", {class: "problem", role: "alert"}, text);
}

function listed(text) {
  return text.split(/[,，、;；]/).map(word => word.trim()).filter(Boolean);
}

function explained(error) {
  if (error instanceof ServerGone) return say("serverGone");
  if (!(error instanceof Refusal)) throw error;
  return error.status === 404 ? say("fileGone") : say("refused", {detail: error.message});
}

/** A dialog that stays open, with the reason, if `onSubmit` fails or returns a complaint. */
function askInDialog(heading, content, action, onSubmit) {
  const outcome = element("div"), submit = button(action, null, {type: "submit", class: "primary"});
  const onsubmit = async event => {
    event.preventDefault();
    submit.disabled = true;
    fill(outcome, waiting(say("working")));
    const complaint = await onSubmit().catch(explained);
    submit.disabled = false;
    if (complaint) fill(outcome, problem(complaint));
    else dialog.close();
  };
  const dialog = element("dialog", {class: "question", "aria-label": heading, onclose: () => dialog.remove()},
    element("form", {class: "stack", onsubmit}, element("h2", null, heading), content, outcome,
      element("div", {class: "actions"}, submit, button("cancel", () => dialog.close()))));
  document.body.append(dialog);
  dialog.showModal();
}

/** A bar with a line of words. It is changed in place, so that a button beside it can be pressed. */
class Meter {
  constructor() {
    this.bar = element("progress", {max: 1});
    this.words = element("p", {class: "faint"});
    this.node = element("div", {class: "meter"}, this.bar, this.words);
  }

  show(share, words) {
    if (share === null) this.bar.removeAttribute("value");
    else this.bar.value = share;
    this.words.textContent = this.bar.ariaLabel = words;
  }

  showWork({kind, is_queued, stage, done, total}) {
    if (is_queued) return this.show(null, say("queued"));
    if (kind === "training") return this.show(total && done ? done / total : null, say("training", {stage}));
    if (done >= total) return this.show(null, say("grouping"));
    if (!this.first?.done || done < this.first.done) this.first = {done, at: Date.now()};
    const minutes = Math.round((Date.now() - this.first.at) / (done - this.first.done) * (total - done) / 60_000);
    const left = minutes > 0 && minutes < Infinity ? say("minutesLeft", {n: minutes}) : "";
    return this.show(done ? done / total : null, say("rowsDone", {done, total}) + left);
  }
}

/** One line that floats above everything, dialogs too: what has gone, or else what is awaited, or else the last news. */
const status = {
  node: document.getElementById("status"),
  standing: () => null,
  awaited: [],
  news: null,

  draw() {
    const standing = this.standing(), awaited = this.awaited.at(-1);
    if (standing) fill(this.node, problem(standing));
    else if (awaited) fill(this.node, waiting(say(awaited)));
    else fill(this.node, this.news && [this.news, button("dismiss", () => this.tell(null))]);
    this.node.togglePopover(false);  // shown anew, it is on top
    this.node.togglePopover(this.node.hasChildNodes());
  },

  tell(...news) {
    this.news = news[0] ? news : null;
    this.draw();
  },

  /** Shows the phrase `key` while the work runs, and then the reason if it fails. */
  async during(key, work, remedy) {
    this.news = null;
    this.awaited.push(key);
    const timer = setTimeout(() => this.draw(), 200);  // or quick work would flicker
    try {
      await work();
    } catch (error) {
      const reason = explained(error);
      if (!this.standing()) this.news = [problem(reason), remedy];
    } finally {
      clearTimeout(timer);
      this.awaited.splice(this.awaited.indexOf(key), 1);
      this.draw();
    }
  },
};
