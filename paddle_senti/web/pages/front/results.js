// An analysed file: the report's view, with the buttons that only a server can answer.

class Results {
  /** `onWork` is called when a job has been started or stopped. */
  constructor(file, onWork) {
    Object.assign(this, {file, onWork, version: file.state.version, view: null, root: element("div")});
    this.labels = new Labels(this);
    this.node = element("div", {id: "results", class: "stack"}, this.labels.node, this.root);
  }

  async load() {
    const data = await this.file.ask("GET", "/results/view.json"), topics = new TopicEditor(this);
    if (this.view) return this.view.update(data);
    if (navigator.language.startsWith("zh")) data.language = "zh";  // the page has been in Chinese so far
    this.view = Report.mount(this.root, data, {
      headerActions: () => [
        this.labels.checkButton(),
        button("editTopics", () => this.root.querySelector("#topics")?.scrollIntoView()),
        this.downloadButton("workbook", "reviews.xlsx", this.downloadButton("asCsv", "reviews.csv")),
        this.downloadButton("report", "report.html"),
      ],
      topicsActions: () => topics.aboveTable(),
      topicActions: topic => topics.besideTopic(topic),
      reviewActions: review => this.labels.underReview(review),
    });
  }

  /** The `remedy` is offered if the download is refused. */
  downloadButton(key, kind, remedy) {
    const download = async () => {
      await this.file.download(kind);
      if (/\.(csv|xlsx)$/.test(kind)) this.file.hasUnsavedLabels = false;
    };
    return button(key, () => status.awaited.includes("preparing") || status.during("preparing", download, remedy));
  }

  draw() {
    this.labels.draw();
  }
}
