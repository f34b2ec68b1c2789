// Telling a difference from chance.

const SMALL_GROUP = 30;
/** How often each kind of finding may appear in a file that has none. It is divided among all the tests of that kind. */
const FALSE_ALARMS = 0.01;

/** Wilson's 95% interval for a share. */
function interval(part, total) {
  const z = 1.96, middle = (part + z * z / 2) / (total + z * z);
  const reach = z * Math.sqrt(part * (total - part) / total + z * z / 4) / (total + z * z);
  return [Math.max(0, middle - reach), Math.min(1, middle + reach)];
}

/** Stirling's series. */
function logFactorial(n) {
  return n < 2 ? 0 : n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2 + 1 / (12 * n) - 1 / (360 * n ** 3);
}

function logChoose(n, k) {
  return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/** Fisher's exact test: the log of the chance that `part` of `total` is this far above `otherPart` of `otherTotal`. */
function logChanceOfExcess(part, total, otherPart, otherTotal) {
  if (part * otherTotal <= otherPart * total) return 0;
  const both = part + otherPart;
  const first = logChoose(total, part) + logChoose(otherTotal, otherPart) - logChoose(total + otherTotal, both);
  let sum = 1;
  for (let k = part, term = 1; k < Math.min(total, both) && term > 1e-9 * sum; k++) {
    term *= (total - k) * (both - k) / ((k + 1) * (otherTotal - both + k + 1));
    sum += term;
  }
  return first + Math.log(sum);
}

/** An upper bound on the log of the chance that a normal variable is above `z`. */
function logChanceAbove(z) {
  return z > 1 ? -z * z / 2 - Math.log(z * Math.sqrt(2 * Math.PI)) : 0;
}

/** Bonferroni's correction for having looked in `tests` places. */
function isBeyondChance(logChance, tests) {
  return logChance < Math.log(FALSE_ALARMS / tests);
}

/** Gauss-Jordan elimination, for a positive definite matrix. */
function inverse(matrix) {
  const size = matrix.length;
  const rows = matrix.map((row, i) => [...row, ...row.map((_, j) => Number(i === j))]);
  for (let i = 0; i < size; i++) {
    const pivot = rows[i].map(value => value / rows[i][i]);
    rows.forEach((row, j) => { rows[j] = j === i ? pivot : row.map((value, k) => value - row[i] * pivot[k]); });
  }
  return rows.map(row => row.slice(size));
}

/**
 * Least squares on features that are present or absent. Each case is `{features, value}`, with the places of those present.
 * Gives each feature's `{effect, error}`.
 */
function regress(cases, featureCount) {
  const zeros = () => Array(featureCount + 1).fill(0), constant = featureCount;
  const products = zeros().map(zeros), sums = zeros();
  for (const {features, value} of cases) {
    const present = [...features, constant];
    for (const i of present) {
      sums[i] += value;
      for (const j of present) products[i][j] += 1;
    }
  }
  const counts = products.map((row, i) => row[i]);
  products.forEach((row, i) => { row[i] += 1e-6; });  // two features may always come together
  const inverted = inverse(products);
  const effects = inverted.map(row => row.reduce((sum, value, j) => sum + value * sums[j], 0));

  const squares = zeros();
  for (const {features, value} of cases) {
    const miss = features.reduce((rest, i) => rest - effects[i], value - effects[constant]);
    for (const i of [...features, constant]) squares[i] += miss * miss;
  }
  // Unhappy people's ratings vary more, so a feature's error takes the larger of its own spread and everyone's.
  const spread = i => squares[i] / Math.max(1, counts[i] - (i === constant ? featureCount + 1 : 1));
  return effects.slice(0, constant).map((effect, i) => (
    {effect, error: Math.sqrt(inverted[i][i] * Math.max(spread(i), spread(constant), 1e-6))}
  ));
}
