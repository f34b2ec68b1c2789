// The choice of language, and numbers and phrases in it. The phrases are in words.js.

let currentLanguage = navigator.language.startsWith("zh") ? "zh" : "en";
let isLanguageChosen = false;

function language() {
  return currentLanguage;
}

function setLanguage(code) {
  const hasChanged = code !== currentLanguage;
  currentLanguage = code;
  document.documentElement.lang = code === "zh" ? "zh-Hans" : "en";
  if (hasChanged) document.dispatchEvent(new Event("languagechange"));
}

function languageSwitch() {
  const other = () => (currentLanguage === "zh" ? "en" : "zh");
  const onclick = () => {
    isLanguageChosen = true;
    setLanguage(other());
  };
  return element("button", {type: "button", name: "language", class: "screen-only", lang: other(), onclick},
    other() === "zh" ? "中文" : "English");
}

function addWords(words) {
  for (const [key, both] of Object.entries(words)) {
    if (key in WORDS) throw new Error(`The phrase ${key} exists already.`);
    WORDS[key] = both;
  }
}

/** A phrase's parts. `{name}` is a value, which may be an element, and `{name|one|many}` agrees with a number. */
function phrase(key, values = {}) {
  return WORDS[key][currentLanguage === "zh" ? 1 : 0].split(/\{(.*?)\}/).map((part, at) => {
    if (at % 2 === 0) return part;
    const [name, one, many] = part.split("|");
    if (one !== undefined) return values[name] === 1 ? one : many;
    return typeof values[name] === "number" ? whole(values[name]) : values[name];
  });
}

function t(key, values) {
  return phrase(key, values).join("");
}

const NUMBERS = new Intl.NumberFormat("en");

function whole(number) {
  return NUMBERS.format(number);
}

/** Never rounds some to none, or most to all. */
function percent(part, total) {
  const share = total ? 100 * part / total : 0;
  if (share > 0 && share < 0.1) return "<0.1%";
  if (share > 99.9 && share < 100) return ">99.9%";
  return `${share.toFixed((share > 0 && share < 9.95) || (share > 99 && share < 100) ? 1 : 0)}%`;
}

function labelName(label) {
  if (!label) return t("noVerdict");
  return SIDES.includes(label) ? t(label) : label;
}
