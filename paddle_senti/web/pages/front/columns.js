// The form in which a person confirms what each column is for.

class ColumnsForm {
  /** `preview` is the server's. `onDone` is called once the analysis has started. */
  constructor(file, preview, {onDone, onCancel}) {
    const earlier = file.state.analysed;
    Object.assign(this, {file, preview, onDone, onCancel, isBusy: false, dateQuestion: null, node: element("div")});
    this.failure = file.state.problem && new Refusal(422, {detail: file.state.problem});
    this.layout = preview.layout;
    this.columns = structuredClone(earlier?.columns ?? preview.columns);
    this.topics = element("textarea", {name: "topics", rows: 4}, topicsAsText(earlier?.topics ?? {}));
  }

  async attempt(work) {
    Object.assign(this, {isBusy: true, failure: null}).draw();
    try {
      await work();
    } catch (error) {
      if (error.answer?.readings) this.dateQuestion = error.answer;
      else this.failure = error;
    }
    Object.assign(this, {isBusy: false}).draw();
  }

  changeLayout(layout) {
    this.layout = layout;
    this.attempt(async () => {
      this.preview = await this.file.ask("POST", "/preview", layout);
      Object.assign(this, {layout: this.preview.layout, columns: this.preview.columns, dateQuestion: null});
    });
  }

  submit() {
    this.attempt(async () => {
      const trained = this.file.state.analysed?.trained ?? false, topics = topicsFrom(this.topics.value);
      await this.file.change("POST", "/analysis", {layout: this.layout, columns: this.columns, topics, trained});
      this.onDone();
    });
  }

  draw() {
    const {preview, layout, file} = this, isRead = layout === preview.layout;
    const onsubmit = event => {
      event.preventDefault();
      this.submit();
    };
    Object.assign(this.topics, {placeholder: say("ownTopicsExample"), ariaLabel: say("ownTopics")});
    const isOpen = this.node.querySelector("details")?.open ?? Boolean(this.topics.value);
    fill(this.node, element("form", {id: "columns", class: "card", onsubmit}, element("fieldset", {class: "stack"},
      element("h1", null, say("columnsHeading")),
      preview.sheets.length > 1 && this.sheetChoice(),
      isRead && [
        element("p", {class: "faint"}, say("rowsIn", {name: file.state.name, n: preview.rows})),
        this.firstRows(),
        layout.has_header !== null && element("div", {class: "notice"},
          checkbox("hasHeader", say("hasHeader"), layout.has_header, has_header => this.changeLayout({...layout, has_header})),
          element("p", {class: "note"}, say("headerInDoubt"))),
        !preview.is_plain && [element("div", {class: "roles"}, ["text", "date", "rating"].map(role => this.roleChoice(role))), this.groupChoice()],
        this.dateQuestion && this.dateChoice(),
        element("details", {open: isOpen}, element("summary", null, say("ownTopics")), element("p", {class: "note"}, say("ownTopicsHow")), this.topics),
        file.state.analysed && element("p", {class: "note"}, say("editsAreLost")),
      ],
      this.failure && problem(explained(this.failure)),
      element("div", {class: "actions"},
        button("analyse", null, {type: "submit", class: "primary", disabled: this.isBusy || !isRead}),
        button("cancel", this.onCancel),
        this.isBusy && waiting(say("working"))))));
    this.revealText();
  }

  /** In a wide table, the column of reviews may be out of sight. */
  revealText() {
    const heading = this.node.querySelector('th[data-role="text"]'), frame = heading?.closest(".scrolls");
    if (frame) frame.scrollLeft = Math.min(heading.offsetLeft, heading.offsetLeft + heading.offsetWidth - frame.clientWidth);
  }

  sheetChoice() {
    const {sheets} = this.preview, onchange = event => this.changeLayout({sheet: sheets[event.target.selectedIndex], has_header: null});
    return field(say("sheet"), element("select", {name: "sheet", disabled: this.isBusy, onchange},
      sheets.map(sheet => element("option", {selected: sheet === this.layout.sheet}, sheet))));
  }

  firstRows() {
    const {columns, preview} = this;
    const roles = preview.names.map(name => ["text", "date", "rating"].find(role => columns[role] === name) ?? (columns.groups.includes(name) && "groups"));
    return element("div", {class: "scrolls", tabindex: 0}, element("table", {id: "first-rows"},
      element("thead", null, element("tr", null, preview.names.map((name, at) => (
        element("th", {scope: "col", "data-role": roles[at]}, roles[at] && element("small", null, say(roles[at])), name)
      )))),
      element("tbody", null, preview.first_rows.map(cells => (
        element("tr", null, cells.map((cell, at) => element("td", {"data-role": roles[at]}, element("div", null, cell))))
      )))));
  }

  roleChoice(role) {
    const {names} = this.preview, onchange = event => {
      this.columns[role] = names[event.target.selectedIndex - 1] ?? null;
      if (role === "date") this.columns.date_order = this.dateQuestion = null;
      this.draw();
    };
    const select = element("select", {name: role, required: role === "text", onchange},
      element("option", {value: ""}, say(role === "text" ? "choose" : "noColumn")),
      names.map(name => element("option", {selected: name === this.columns[role]}, name)));
    return field(say(role), select, say(`${role}Why`));
  }

  groupChoice() {
    const {columns} = this, taken = [columns.text, columns.date, columns.rating];
    const names = this.preview.names.filter(name => !taken.includes(name) || columns.groups.includes(name));
    const onChange = name => isOn => {
      columns.groups = isOn ? [...columns.groups, name] : columns.groups.filter(other => other !== name);
      this.draw();
    };
    return names.length > 0 && element("fieldset", {class: "field"},
      element("legend", null, element("b", null, say("groups"))),
      element("div", {class: "actions"}, names.map(name => checkbox(`group:${name}`, name, columns.groups.includes(name), onChange(name)))),
      element("small", null, say("groupsWhy")));
  }

  dateChoice() {
    const {example, readings} = this.dateQuestion;
    const spelled = new Intl.DateTimeFormat(Report.language() === "zh" ? "zh" : "en-GB", {dateStyle: "long", timeZone: "UTC"});
    return element("div", {class: "notice", role: "alert"},
      element("b", null, say("whichDate", {example})),
      element("div", {class: "actions"}, Object.entries(readings).map(([order, date]) => element("label", {class: "check"},
        element("input", {
          type: "radio", name: "dateOrder", value: order, required: true, checked: order === this.columns.date_order,
          onchange: () => { this.columns.date_order = order; },
        }),
        spelled.format(new Date(date))))));
  }
}

/** A line is either "name: example, example" or a list of names. */
function topicsFrom(text) {
  const topics = text.split("\n").flatMap(line => {
    const [, name, examples] = line.match(/^(.*?)[:：](.*)/) ?? [];
    return name?.trim() ? [[name.trim(), listed(examples)]] : listed(line).map(each => [each, []]);
  });
  return topics.length ? Object.fromEntries(topics) : null;
}

function topicsAsText(topics) {
  return Object.entries(topics).map(([name, examples]) => (examples.length ? `${name}: ${examples.join(", ")}` : name)).join("\n");
}
