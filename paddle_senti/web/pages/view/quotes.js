// People's own words: the sentences and the phrases that stand best for a topic.

const MOST_CANDIDATES = 300, BEST_QUOTE_WIDTH = 70, BEST_CAUSE_LENGTH = 10, QUOTE_MARGIN = 72;
const CONTRAST = /\b(but|though|although|however|except|otherwise)\b|但|不过|可是|虽然|就是/i;
const SENTENCE_END = /[.!?]+["”)]?\s+|[!?]+(?=[\u3400-\u9fff])|[。！？\n]+|<br ?\/?>/giu;

/** The sentence around some spans, shortened to a margin on each side, as `{start, end, isCutBefore, isCutAfter}`. */
function passageAround(text, spans) {
  const first = Math.min(...spans.map(span => span.start)), last = Math.max(...spans.map(span => span.end));
  const cut = cutter(text), size = part => Array.from(part).length;
  const margin = /[\u3400-\u9fff]/.test(cut(first, last)) ? QUOTE_MARGIN / 3 : QUOTE_MARGIN;
  const before = cut(Math.max(0, first - margin), first).split(SENTENCE_END).at(-1), rest = cut(last, last + margin);
  const [stop] = rest.matchAll(SENTENCE_END), after = stop ? rest.slice(0, stop.index) + stop[0].replace(/<.*/, "") : rest;
  const isCutBefore = size(before) === margin && first > margin, isCutAfter = !stop && cut(last + margin, last + margin + 1) !== "";
  return {  // a cut falls between words
    start: first - size(isCutBefore ? before.replace(/^[a-z\d'’]*\s*/i, "") : before.trimStart()),
    end: last + size(isCutAfter ? after.replace(/\s*[a-z\d'’]*$/i, "") : after.trimEnd()),
    isCutBefore,
    isCutAfter,
  };
}

function spreadOver(reviews) {
  const withText = reviews.filter(review => review.hasText), stride = Math.ceil(withText.length / MOST_CANDIDATES);
  return withText.filter((_, at) => at % stride === 0);
}

/** The opinions in some of `reviews` on one side of a topic, each with its aspect if it has one. A bare aspect shows nothing. */
function remarksOn(reviews, topic, side) {
  const fits = span => span.topic === topic && span.label === side, code = mention(topic, side);
  return spreadOver(reviews.filter(review => review.mentions.includes(code))).flatMap(review => {
    const record = review.record;
    return record.opinions.filter(fits).map(opinion => ({review, record, opinion, aspect: record.aspects[opinion.aspect]}));
  });
}

/** For each spelling of a remark's `part`, how many reviews have it. */
function spellings(remarks, part) {
  const named = bucketed(remarks.filter(remark => remark[part]), remark => folded(remark[part].text));
  return new Map([...named].map(([words, own]) => [words, new Set(own.map(remark => remark.review)).size]));
}

/** The opinion words that several reviews share, the commonest first. */
function oftenSaid(remarks, most) {
  const shared = commonestFirst(spellings(remarks, "opinion")).filter(([words, count]) => count > 1 && words.length <= 30);
  const said = [];
  for (const [words] of shared) {  // "rude to" adds nothing to "rude"
    if (said.length < most && !said.some(other => other.includes(words) || words.includes(other))) said.push(words);
  }
  return said;
}

/** The remark that is least likely to be a misreading: typical, agreed on by every layer, short, and all on one side. */
function bestRemark(remarks, side, taken) {
  const aspects = spellings(remarks, "aspect"), opinions = spellings(remarks, "opinion");
  const typicality = (counts, span) => (span ? Math.log(counts.get(folded(span.text))) / Math.log(remarks.length + 1) : 0);
  const merit = ({review, record, aspect, opinion}) => {
    const quote = passageAround(record.text, [aspect, opinion].filter(Boolean));
    const sentence = cutter(record.text)(quote.start, quote.end);
    const width = sentence.length + 2 * (sentence.match(/[\u3400-\u9fff]/g)?.length ?? 0);
    const others = record.opinions.filter(other => other !== opinion && quote.start <= other.start && other.end <= quote.end);
    return 2 * typicality(aspects, aspect) + typicality(opinions, opinion)
      + (aspect ? (aspect.label === side ? aspect.sureness : -2) : 0.5)
      + (toneOf(review.label) === side ? review.sureness : 0)
      - others.reduce((sum, other) => sum + (other.label === side ? 0.15 : 1), 0)
      - CONTRAST.test(sentence)
      - (aspect ? Math.max(0, aspect.start - opinion.end, opinion.start - aspect.end) / sentence.length : 0)
      - 0.7 * Math.abs(Math.log(width / BEST_QUOTE_WIDTH))
      - 0.5 * (quote.isCutBefore + quote.isCutAfter)
      - 3 * taken.has(review);
  };
  return commonestFirst(remarks.map(remark => [remark, merit(remark)]))[0]?.[0];
}

/** The passage around some spans, with only those marked. */
function quotation(text, layers) {
  const spans = Object.values(layers).flat().flatMap(span => (span.cause ? [span, span.cause] : [span]));
  const {start, end, isCutBefore, isCutAfter} = passageAround(text, spans);
  return element("blockquote", null, isCutBefore && "…", marks({text, ...layers}, {from: start, to: end}), isCutAfter && "…");
}

function remarkQuotation({record, aspect, opinion}) {
  return quotation(record.text, {aspects: aspect ? [aspect] : [], opinions: [opinion]});
}

/** The surest, briefest causes of an emotion, each from another sentence. */
function causeQuotations(reviews, word, most) {
  const caused = spreadOver(reviews).flatMap(({record}) => (
    record.emotions.filter(emotion => emotion.text === word && emotion.cause).map(emotion => ({record, emotion}))
  ));
  const merit = ({emotion: {cause}}) => cause.probability - Math.abs(Math.log(cause.text.length / BEST_CAUSE_LENGTH)) / 4;
  caused.sort((a, b) => merit(b) - merit(a));
  return [...bucketed(caused, ({emotion}) => emotion.cause.text).values()].slice(0, most)
    .map(([{record, emotion}]) => quotation(record.text, {emotions: [emotion]}));
}
