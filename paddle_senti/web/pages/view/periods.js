// Days, weeks, months, quarters and years. A day is a count from 1 January 1970, so no time zone can shift it.

const DAY = 86_400_000;
const MOST_PERIODS = 400, MOST_PERIODS_UNASKED = 48, LONGEST_GAP = 12;

function dateOf(day) {
  return new Date(day * DAY);
}

function unitOfMonths(months) {
  return {
    place: day => Math.floor((12 * dateOf(day).getUTCFullYear() + dateOf(day).getUTCMonth()) / months),
    start: place => Date.UTC(Math.floor(place * months / 12), place * months % 12) / DAY,
  };
}

/** `place` numbers the period that a day is in, and `start` gives a period's first day. Weeks start on Monday. */
const UNITS = {
  day: {place: day => day, start: place => place},
  week: {place: day => Math.floor((day + 3) / 7), start: place => 7 * place - 3},
  month: unitOfMonths(1),
  quarter: unitOfMonths(3),
  year: unitOfMonths(12),
};

function periodAt(unit, place) {
  return {from: UNITS[unit].start(place), to: UNITS[unit].start(place + 1) - 1};
}

/** Some reviews by their dates. */
class Calendar {
  constructor(collection, reviews) {
    this.collection = collection;
    this.byDay = bucketed(reviews, review => review.day);
    this.undated = this.byDay.get(null)?.length ?? 0;
    this.byDay.delete(null);
    this.days = [...this.byDay.keys()].sort((a, b) => a - b);
    const hasOnlyMonths = this.days.every(day => dateOf(day).getUTCDate() === 1);
    this.units = Object.keys(UNITS).slice(hasOnlyMonths ? 2 : 0).filter(unit => this.places(unit).length <= MOST_PERIODS);
  }

  places(unit) {
    return [...new Set(this.days.map(UNITS[unit].place))];
  }

  /** Months, unless that makes too few or too many. */
  get usualUnit() {
    const span = this.days.at(-1) - this.days[0];
    const finest = span <= 31 ? "day" : span <= 100 ? "week" : "month";
    const order = Object.keys(UNITS), eligible = this.units.filter(unit => order.indexOf(unit) >= order.indexOf(finest));
    return eligible.find(unit => this.places(unit).length <= MOST_PERIODS_UNASKED) ?? "year";
  }

  /** From the first date to the last, in whole months if the file gives no days. */
  get span() {
    const [from, to] = [this.days[0], this.days.at(-1)];
    return this.usualUnit in {day: 1, week: 1} ? {from, to} : {
      from: periodAt("month", UNITS.month.place(from)).from, to: periodAt("month", UNITS.month.place(to)).to,
    };
  }

  /** `{period, tally}` for each period in order. Empty ones are there too, but a long gap is shortened. */
  steps(unit) {
    const steps = [], step = (place, days) => (
      {period: periodAt(unit, place), tally: new Tally(this.collection, days.flatMap(day => this.byDay.get(day)))}
    );
    let next = null;
    for (const [place, days] of bucketed(this.days, UNITS[unit].place)) {
      const gap = place - (next ?? place);
      for (let empty = 0; empty < (gap > LONGEST_GAP ? 2 : gap); empty++) steps.push(step(next + empty, []));
      steps.push(step(place, days));
      next = place + 1;
    }
    return steps;
  }
}

const DATE_FORMATS = new Map();

function dateFormat(...fields) {
  const key = `${language()} ${fields}`, widths = {year: "numeric", month: "short", day: "numeric"};
  if (!DATE_FORMATS.has(key)) {
    const options = Object.fromEntries(fields.map(field => [field, widths[field]]));
    DATE_FORMATS.set(key, new Intl.DateTimeFormat(language() === "zh" ? "zh-CN" : "en-GB", {...options, timeZone: "UTC"}));
  }
  return DATE_FORMATS.get(key);
}

/** As briefly as is exact: "2025", "Q3 2025", "Mar – May 2025" or "3 – 9 Mar 2025". */
function periodName({from, to}) {
  const isWhole = unit => periodAt(unit, UNITS[unit].place(from)).from === from && periodAt(unit, UNITS[unit].place(to)).to === to;
  if (isWhole("quarter") && UNITS.quarter.place(from) === UNITS.quarter.place(to)) {
    return t("quarterName", {year: String(dateOf(from).getUTCFullYear()), quarter: UNITS.quarter.place(from) % 4 + 1});
  }
  const fields = ["year", "month", "day"].slice(0, isWhole("year") ? 1 : isWhole("month") ? 2 : 3);
  const format = dateFormat(...fields);
  if (language() === "en") return format.formatRange(dateOf(from), dateOf(to));
  return [...new Set([from, to].map(day => format.format(dateOf(day))))].join("至");  // its ranges are in digits
}
