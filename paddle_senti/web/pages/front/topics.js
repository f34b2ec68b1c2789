// Renaming, merging and adding topics.

class TopicEditor {
  constructor(results) {
    this.results = results;
  }

  get topics() {
    return this.results.view?.topics ?? [];
  }

  aboveTable() {
    const undo = () => status.during("working", () => this.change("DELETE", "/topics/last-change"));
    return element("div", {class: "actions"},
      this.results.file.state.topic_changes > 0 && button("undo", undo), button("addTopic", () => this.add()));
  }

  besideTopic(topic) {
    return !topic.isOverall && element("div", {class: "actions"},
      button("rename", () => this.rename(topic), {name: `rename:${topic.name}`}),
      button("merge", () => this.merge(topic), {name: `merge:${topic.name}`}));
  }

  async change(method, path, body) {
    await this.results.file.change(method, path, body);
    await this.results.load();
  }

  find(name) {
    return this.topics.find(topic => topic.name.toLowerCase() === name.toLowerCase());
  }

  rename(topic) {
    const input = nameInput(topic.name);
    askInDialog(say("renameHeading", topic), field(say("name"), input), "rename", async () => {
      const name = input.value.trim();
      if ((this.find(name)?.name ?? topic.name) !== topic.name) return say("nameTaken");
      return this.change("POST", "/topics/joining", {names: [topic.name], name});
    });
    input.select();
  }

  merge(topic) {
    const others = this.topics.filter(other => other.name !== topic.name).map(other => other.name);
    others.sort(new Intl.Collator(Report.language()).compare);
    const select = element("select", {name: "into", required: true},
      element("option", {value: ""}, say("choose")), others.map(name => element("option", null, name)));
    askInDialog(say("mergeHeading", topic), field(say("mergeInto"), select), "merge", () => {
      const name = others[select.selectedIndex - 1];
      return this.change("POST", "/topics/joining", {names: [name, topic.name], name});
    });
  }

  add() {
    const input = nameInput(""), examples = element("input", {name: "examples", autocomplete: "off"});
    askInDialog(say("addTopic"), [field(say("name"), input), field(say("examples"), examples)], "add", async () => {
      const name = input.value.trim();
      await this.change("POST", "/topics", {name, examples: listed(examples.value)});
      status.tell(say(this.find(name)?.terms.length ? "topicAdded" : "topicIsEmpty", {name}));
    });
  }
}

function nameInput(value) {
  return element("input", {name: "name", value, required: true, pattern: ".*\\S.*", maxlength: 100, autocomplete: "off"});
}
