// Which screen is shown: the start, a wait, the columns or the results. A screen has a `node` and a `draw()`.

const WORKING_PAUSE = 500, RESTING_PAUSE = 3000, PATIENCE = 15_000;  // milliseconds

class Start {
  constructor(onFile) {
    Object.assign(this, {typed: new Typed(onFile), failure: null, node: element("div", {id: "start", class: "stack"})});
    this.picker = element("input", {type: "file", hidden: true, onchange: () => {
      const [file] = this.picker.files;
      this.picker.value = "";  // or the same file, mended, could not be chosen again
      if (file) onFile(file);
    }});
  }

  draw() {
    this.typed.draw();
    fill(this.node,
      element("h1", null, say("tagline")),
      element("section", {id: "drop", class: "card stack"},
        element("h2", null, say("dropHeading")),
        element("div", null, button("chooseFile", () => this.picker.click(), {class: "primary"}), this.picker),
        this.failure && problem(this.failure()),
        element("p", {class: "note"}, say("formats", {megabytes: LIMITS.bytes / 1e6, rows: LIMITS.rows})),
        element("p", {class: "note"}, say("privacy", {hours: LIMITS.idleHours}))),
      this.typed.node,
      element("p", {class: "note"}, element("a", {href: "docs"}, say("forPrograms"))));
  }
}

class Wait {
  constructor(key, name, onCancel) {
    Object.assign(this, {key, name, onCancel, meter: new Meter(), node: element("section", {id: "wait", class: "card stack"})});
  }

  draw() {
    fill(this.node, element("h1", null, say(this.key, {name: this.name})), this.meter.node, element("div", null, button("cancel", this.onCancel)));
  }
}

class App {
  constructor() {
    Object.assign(this, {file: null, results: null, screen: null, told: null, wake: () => {}, start: new Start(file => this.take(file))});
    status.standing = () => (server.isGone ? say("serverGone") : this.file?.isGone && say("fileGone"));
    server.onChange = () => {
      status.draw();
      this.start.typed.serverChanged();
    };
    document.addEventListener("languagechange", () => this.draw());
    addEventListener("pagehide", () => this.file?.leave());
    addEventListener("beforeunload", event => this.file?.hasUnsavedLabels && event.preventDefault());
    this.acceptDrops();
    Report.setLanguage(Report.language());
  }

  show(screen) {
    if (screen === this.screen) return;
    this.screen = screen;
    fill(document.getElementById("screen"), screen.node);
    this.draw();
    scrollTo(0, 0);
  }

  draw() {
    const hasResults = this.screen === this.results;
    const confirmClosing = () => askInDialog(say("closeFile"), element("p", null, say("closeWhat")), "closeAndDelete", () => this.close());
    fill(document.getElementById("top"),
      element("b", null, "paddle_senti"),
      element("div", {class: "actions"},
        hasResults ? [button("changeColumns", () => status.during("working", () => this.askColumns())), button("closeFile", confirmClosing)]
          : Report.languageSwitch()));
    this.screen?.draw();
    status.draw();
  }

  acceptDrops() {
    for (const type of ["dragover", "dragleave", "drop"]) {
      addEventListener(type, event => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();  // or the browser would leave this page to show the file
        document.body.classList.toggle("dropping", type === "dragover");
        if (type !== "drop") return;
        const {files} = event.dataTransfer;
        if (this.screen !== this.start) status.tell(say("closeFirst"));
        else if (files.length !== 1) this.backToStart(() => say("oneFile"));
        else this.take(files[0]);
      });
    }
  }

  /** `failure` gives its words, in whichever language is then chosen. */
  backToStart(failure = null) {
    this.start.failure = failure;
    this.show(this.start);
    this.draw();
  }

  async close(failure) {
    const {file} = this;
    this.results?.view?.destroy();
    this.file = this.results = status.news = null;
    this.backToStart(failure);
    await file?.close();
  }

  async take(chosen) {
    const {name} = chosen, cancelling = new AbortController(), {signal} = cancelling;
    if (chosen.size > LIMITS.bytes) return this.backToStart(() => say("tooLarge", {name, megabytes: LIMITS.bytes / 1e6}));
    const isReadable = await chosen.slice(0, 1).arrayBuffer().then(() => true, () => false);
    if (!isReadable) return this.backToStart(() => say("unreadable", {name}));
    const cancel = () => {
      cancelling.abort();
      this.close();
    };
    try {
      const sending = new Wait("sending", name, cancel);
      this.show(sending);
      this.file = new OpenFile(await sendFile(chosen, signal, share => sending.meter.show(share, `${Math.floor(100 * share)}%`)));
      this.show(new Wait("opening", name, cancel));
      await this.askColumns({signal, isAutomatic: true});
    } catch (error) {
      if (!signal.aborted) this.close(() => (error instanceof ServerGone ? say("notSent", {name}) : explained(error)));
    }
  }

  /** With `isAutomatic`, bare lines of text are analysed at once: they have nothing to confirm. */
  async askColumns({signal, isAutomatic = false} = {}) {
    const {file} = this, preview = await file.ask("POST", "/preview", file.state.analysed?.layout ?? {}, {signal});
    if (file !== this.file) return;
    const onCancel = () => (this.results ? this.show(this.results) : this.close());
    const form = new ColumnsForm(file, preview, {onDone: () => this.startedWork(), onCancel});
    if (!(isAutomatic && preview.is_plain)) return this.show(form);
    await file.change("POST", "/analysis", {columns: preview.columns});
    this.startedWork();
  }

  startedWork() {
    const {file} = this;
    this.told = null;
    if (file.state.work?.kind !== "training" && (file.state.work || file.state.version !== this.results?.version)) this.showAnalysing();
    this.screen.draw();
    this.wake();
  }

  showAnalysing() {
    const {file} = this, stop = () => status.during("working", () => file.change("DELETE", "/work").then(() => this.wake()));
    if (this.screen?.key !== "analysing") this.show(new Wait("analysing", file.state.name, stop));
    if (file.state.work) this.screen.meter.showWork(file.state.work);
    else this.screen.meter.show(null, say("drawing"));
  }

  /** Shows what follows from the file's latest state. */
  async follow(file) {
    const {work, analysed, version} = file.state;
    if (work?.kind === "analysis") return this.showAnalysing();
    const isAwaited = ["analysing", "resuming"].includes(this.screen.key);
    if (!analysed) return isAwaited && this.askColumns();
    if (version !== this.results?.version) {
      this.showAnalysing();
      const results = new Results(file, () => this.startedWork());
      await results.load();
      this.results?.view.destroy();
      this.results = results;
    }
    if (this.screen.key === "analysing") this.show(this.results);
    this.results.draw();
    if (file.state.problem && file.state.problem !== this.told) status.tell(problem(say("refused", {detail: file.state.problem})));
    this.told = file.state.problem;
  }

  async check() {
    const {file} = this, signal = AbortSignal.timeout(PATIENCE);
    try {
      if (!file || file.isGone) return await ask("GET", "health", undefined, {signal});
      await file.refresh(signal);
      if (file === this.file) await this.follow(file);
    } catch (error) {
      const reason = explained(error);
      if (file !== this.file || error instanceof ServerGone) return;
      if (file?.isGone && this.results) this.show(this.results);
      else if (file?.isGone) this.close(() => say("fileWasDeleted"));
      else if (file && !file.state.analysed) this.close(() => reason);
      else status.tell(problem(reason));
      status.draw();
    }
  }

  /** Its requests show whether the server is there, and tell it that the file is still wanted. */
  async run() {
    this.file = OpenFile.remembered();
    if (!this.file) this.show(this.start);
    else this.show(new Wait("resuming", "", () => this.close()));
    for (;;) {
      const woken = new Promise(resolve => { this.wake = resolve; });
      await this.check();
      const pause = this.file?.state.work && !server.isGone && !this.file.isGone ? WORKING_PAUSE : RESTING_PAUSE;
      await Promise.race([woken, new Promise(resolve => setTimeout(resolve, pause))]);
    }
  }
}

new App().run();
