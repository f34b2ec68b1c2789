// The reviews, as web/view_data.py writes them, and choosing and counting among them.

const SIDES = ["positive", "neutral", "negative"];

/** The side that a label is on, or "other": a user's model may have any labels. */
function toneOf(label) {
  if (/^(very )?neg(ative)?$|^(差评|负[面向]|消极)$/i.test(label)) return "negative";
  if (/^(very )?pos(itive)?$|^(好评|正[面向]|积极)$/i.test(label)) return "positive";
  return /^neu(tral)?$|^中[性立评]$/i.test(label) ? "neutral" : "other";
}

/** One number for a topic and the side that a review takes on it. */
function mention(topic, side) {
  return topic * SIDES.length + SIDES.indexOf(side);
}

function topicOf(code) {
  return Math.floor(code / SIDES.length);
}

function sideOf(code) {
  return SIDES[code % SIDES.length];
}

class Review {
  constructor([label, day, stars, groups, mentions, emotions, packed], labels) {
    this.label = labels[label];
    this.day = day;
    this.stars = stars;
    this.groups = groups;
    this.mentions = mentions;
    this.emotions = emotions;
    this.packed = packed;
    this.parsed = this.searched = null;
  }

  /** False where the text is not in the sample. Such a review has none of the details below. */
  get hasText() { return this.packed !== undefined; }
  get details() { return this.parsed ??= JSON.parse(this.packed); }
  get index() { return this.details[0]; }
  get row() { return this.details[1]; }
  /** The chance of its label: 1 if a person gave that, and null if it has none. */
  get sureness() { return this.details[2]; }
  set sureness(chance) { this.details[2] = chance; }
  get text() { return this.details[3]; }
  get cells() { return this.details[4]; }

  /** In the form that `analyze` gives, but with topics by their numbers. */
  get record() {
    const [aspects, opinions, emotions] = this.details.slice(5), cut = cutter(this.text);
    const span = (start, end) => ({start, end, text: cut(start, end)});
    const judged = (start, end, side, topic) => ({...span(start, end), label: SIDES[side], topic});
    return {
      text: this.text,
      label: this.label,
      aspects: aspects.map(([sureness, ...rest]) => ({...judged(...rest), sureness})),
      opinions: opinions.map(([aspect, ...rest]) => ({...judged(...rest), aspect})),
      emotions: emotions.map(([start, end, ...cause]) => (
        {...span(start, end), cause: cause.length ? {...span(cause[0], cause[1]), probability: cause[2]} : null}
      )),
    };
  }

  has(words) {
    this.searched ??= folded([this.text, ...this.cells].join("\n"));
    return words.every(word => this.searched.includes(word));
  }
}

/** Gives a function that slices `text` by code points, which is what offsets count. */
function cutter(text) {
  if (!/[\ud800-\udfff]/.test(text)) return (start, end) => text.slice(start, end);
  const characters = Array.from(text);
  return (start, end) => characters.slice(start, end).join("");
}

function folded(text) {
  return text.toLowerCase().replaceAll("’", "'");
}

/** The words of a search. Those in quotation marks stay together. */
function searchWords(search) {
  return [...folded(search ?? "").matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g)].map(found => found[1] ?? found[0]);
}

/** A file's reviews, with the names of their labels, topics and groups. */
class Collection {
  constructor(data) {
    Object.assign(this, data);
    this.reviews = data.reviews.map(facts => new Review(facts, data.labels));
    this.topics = data.topics.map((topic, index) => ({...topic, index}));
    this.features = this.topics.filter(topic => !topic.isOverall);
    this.textCount = this.reviews.reduce((count, review) => count + review.hasText, 0);
    this.isSampled = this.textCount < this.reviews.length;

    const named = data.labels.filter(label => label !== null), tones = [...SIDES, "other"];
    const labels = named.length && named.every(label => SIDES.includes(label)) ? SIDES : named.sort();
    this.labels = [...labels].sort((a, b) => tones.indexOf(toneOf(a)) - tones.indexOf(toneOf(b)));
    const negative = this.labels.filter(label => toneOf(label) === "negative");
    /** What groups and periods are compared by: negative reviews or, if no label means that, any complaint. */
    this.unhappy = negative.length ? {labels: negative} : {side: "negative"};
    this.isUnhappy = matcher(this.unhappy);
  }

  get unhappyName() {
    return t(this.unhappy.labels ? "negativeReviews" : "complainingReviews");
  }

  topicName(index) {
    const topic = this.topics[index];
    return topic.isOverall ? t("overall") : topic.name;
  }

  groupName(grouping, group) {
    return this.groupings[grouping].groups[group] || t("blank");
  }

  select(filter) {
    return this.reviews.filter(matcher(filter));
  }
}

/**
 * A filter has any of: `labels`, `topic`, `side`, `groups` (for each grouping, `{group, isExcluded}`), `period`
 * (`{from, to}` in days), `emotion`, `isRated`, `isUndated` and `search`.
 */
function matcher({labels, topic, side, groups, period, emotion, isRated, isUndated, search}) {
  const tests = [], words = searchWords(search), hasTopic = Number.isInteger(topic);
  if (labels) tests.push(review => labels.includes(review.label));
  if (hasTopic || side) {
    const fits = code => (!hasTopic || topicOf(code) === topic) && (!side || sideOf(code) === side);
    tests.push(review => review.mentions.some(fits));
  }
  for (const [grouping, wanted] of Object.entries(groups ?? {})) {
    const at = Number(grouping);
    if (wanted) tests.push(review => (review.groups[at] === wanted.group) !== Boolean(wanted.isExcluded));
  }
  if (period) tests.push(review => review.day !== null && period.from <= review.day && review.day <= period.to);
  if (Number.isInteger(emotion)) tests.push(review => review.emotions.includes(emotion));
  if (isRated) tests.push(review => review.stars !== null);
  if (isUndated) tests.push(review => review.day === null);
  if (words.length) tests.push(review => review.hasText && review.has(words));
  return review => tests.every(test => test(review));
}

/** The reviews that both filters let through. */
function narrowed(filter, more) {
  const both = {...filter, ...more, groups: {...filter.groups, ...more.groups}};
  if (filter.period && more.period) {
    both.period = {from: Math.max(filter.period.from, more.period.from), to: Math.min(filter.period.to, more.period.to)};
  }
  return both;
}

function countUp(counts, key) {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function commonestFirst(counts) {
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function bucketed(items, keyOf) {
  const buckets = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!buckets.has(key)) buckets.set(key, []);
    buckets.get(key).push(item);
  }
  return buckets;
}

/** The sums over some reviews. */
class Tally {
  constructor(collection, reviews) {
    Object.assign(this, {total: reviews.length, unhappy: 0, rated: 0, starSum: 0, starSquares: 0});
    this.labels = new Map();
    this.mentions = new Uint32Array(collection.topics.length * SIDES.length);
    for (const review of reviews) {
      countUp(this.labels, review.label);
      for (const code of review.mentions) this.mentions[code] += 1;
      if (collection.isUnhappy(review)) this.unhappy += 1;
      if (review.stars !== null) {
        this.rated += 1;
        this.starSum += review.stars;
        this.starSquares += review.stars ** 2;
      }
    }
  }

  get stars() {
    return this.starSum / this.rated;
  }

  count(topic, side) {
    return this.mentions[mention(topic, side)];
  }

  mentionsOf(topic) {
    return SIDES.reduce((sum, side) => sum + this.count(topic, side), 0);
  }

  /** `[topic, count]` for those of `topics` that somebody takes this side on, the commonest first. */
  ranked(topics, side) {
    return commonestFirst(topics.map(({index}) => [index, this.count(index, side)])).filter(([, count]) => count);
  }
}
