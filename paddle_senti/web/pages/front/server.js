// Talking to the server, and noticing when it has gone.

class ServerGone extends Error {}

class Refusal extends Error {
  constructor(status, answer) {
    super(answer.detail);
    Object.assign(this, {status, answer});
  }
}

const server = {isGone: false, onChange: () => {}};

function noteServer(isGone) {
  if (isGone === server.isGone) return;
  server.isGone = isGone;
  server.onChange();
}

function gone() {
  noteServer(true);
  return new ServerGone();
}

function refusal(status, text) {
  let answer;
  try {
    answer = JSON.parse(text);
  } catch {
    if (status >= 502 && status <= 504) return gone();  // a proxy speaks for it
    answer = {detail: say("failed", {status})};
  }
  return new Refusal(status, answer);
}

/** The answer as JSON, or as a blob. It throws a `Refusal` or `ServerGone`, or the reason of an abort. */
async function ask(method, path, body, {signal, asBlob = false} = {}) {
  const json = body === undefined ? {} : {headers: {"Content-Type": "application/json"}, body: JSON.stringify(body)};
  let response, content;
  try {
    response = await fetch(path, {method, signal, ...json});
    content = await (response.ok && asBlob ? response.blob() : response.text());
  } catch (error) {
    throw error.name === "AbortError" ? error : gone();
  }
  if (!response.ok) throw refusal(response.status, content);
  noteServer(false);
  return asBlob ? content : content && JSON.parse(content);
}

/** `fetch` cannot tell how much has been sent. */
function sendFile(file, signal, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `files?name=${encodeURIComponent(file.name)}`);
    request.upload.onprogress = event => onProgress(event.loaded / event.total);
    request.onload = () => (request.status === 201 ? resolve(JSON.parse(request.response)) : reject(refusal(request.status, request.response)));
    request.onerror = () => reject(gone());
    request.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** The file that this tab works on. Its id outlives a reload, and no other tab or origin can read it. */
class OpenFile {
  static remembered() {
    const id = sessionStorage.getItem("file");
    return id && new OpenFile({id, name: "", work: null, analysed: null, checked: {}});
  }

  constructor(state) {
    Object.assign(this, {state, isGone: false, hasUnsavedLabels: false, changes: 0, latestChange: Promise.resolve()});
    sessionStorage.setItem("file", state.id);
  }

  get checkedCount() {
    return Object.keys(this.state.checked).length;
  }

  async ask(method, path, body, options) {
    try {
      return await ask(method, `files/${this.state.id}${path}`, body, options);
    } catch (error) {
      this.isGone ||= error.status === 404;
      throw error;
    }
  }

  /** Changes reach the server one at a time, in the order of the clicks. */
  change(method, path, body) {
    const made = this.latestChange.then(async () => {
      this.state = await this.ask(method, path, body);
      this.changes += 1;
    });
    this.latestChange = made.catch(() => {});
    return made;
  }

  async refresh(signal) {
    const {changes} = this, state = await this.ask("GET", "", undefined, {signal});
    if (changes === this.changes) this.state = state;  // or it may be older than what is known
  }

  async download(kind) {
    const href = URL.createObjectURL(await this.ask("GET", `/results/${kind}`, undefined, {asBlob: true}));
    Report.element("a", {href, download: `${this.state.name.replace(/(\.\w+)(\.gz)?$/, "")}-${kind}`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  leave() {
    navigator.sendBeacon(`files/${this.state.id}/leaving`);
  }

  async close() {
    sessionStorage.removeItem("file");
    await this.ask("DELETE", "").catch(() => {});  // if that fails, it expires
  }
}
