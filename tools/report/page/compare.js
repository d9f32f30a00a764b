/* global pageData, html, show, table, bar, plot, timeText, variantText, seriesColour, groupBy */

/** @type {Record<string, number>} */
const unitSizes = {
  '': 1,
  'ns': 1,
  'us': 1e3,
  'µs': 1e3,
  'ms': 1e6,
  's': 1e9,
  'B': 1,
  'kB': 1e3,
  'MB': 1e6,
  'GB': 1e9,
  'KiB': 2 ** 10,
  'MiB': 2 ** 20,
  'GiB': 2 ** 30
};

/**
 * NaN unless it is a number, perhaps with a unit.
 * @param {string} text
 */
function quantityOf(text) {
  const [, number, unit] = /^([\d.]+) *(\S*)$/.exec(text) || [];
  return Number(number) * unitSizes[unit];
}

/**
 * @param {Trial[]} trials
 * @param {string} key
 */
function valuesOf(trials, key) {
  return [...new Set(trials.map(({variant}) => variant[key]))];
}

/**
 * A chart for each key whose values are numbers, with a curve for each setting of the others.
 * @param {Trial[]} trials Of one file.
 */
function curvesOf(trials) {
  const keys = Object.keys(trials[0].variant).filter((key) => valuesOf(trials, key).length > 1);
  const completed = trials.filter(({ratio}) => ratio !== null);
  return keys.filter((key) => completed.length > 0 && valuesOf(trials, key).every((value) => quantityOf(value) >= 0))
      .map((key) => {
        const others = keys.filter((other) => other !== key);
        const series = [...groupBy(completed, ({variant}) => variantText(variant, others))].map(
            ([name, members]) => ({
              name,
              points: members
                          .map(({variant, elapsed_ns: y}) => ({
                                 x: quantityOf(variant[key]),
                                 y: Number(y),
                                 title: `${variantText(variant)}: ${timeText(Number(y))}`
                               }))
                          .sort((one, other) => one.x - other.x),
            }));
        const isTime = valuesOf(trials, key).some((value) => value.endsWith('s'));
        return plot(
            series, {x: key, y: 'time', xText: isTime ? timeText : (x) => x.toLocaleString('en'), yText: timeText});
      });
}

/** @param {Trial[]} ranking */
function barsOf(ranking) {
  const keys = Object.keys(ranking[0].variant);
  const differing = keys.filter((key) => valuesOf(ranking, key).length > 1);
  const longestNs =
      ranking.reduce((most, {elapsed_interval_ns: interval}) => Math.max(most, interval ? interval[1] : 0), 1);
  return table(
      [
        variantText(ranking[0].variant, keys.filter((key) => !differing.includes(key))), 'Time', 'Against the fastest',
        ''
      ],
      ranking.map((trial) => {
        const name = variantText(trial.variant, differing) || trial.policy;
        const [low, high] = trial.elapsed_interval_ns || [0, 0];
        if (trial.ratio === null) return [name, html('span', 'bad', trial.outcome), '', ''];
        return [
          name, timeText(Number(trial.elapsed_ns)),
          `${trial.ratio.toFixed(3)}${trial.within_noise ? ', within noise of the one above' : ''}`,
          bar(Number(trial.elapsed_ns) / longestNs, seriesColour(0), [low / longestNs, high / longestNs])
        ];
      }));
}

{
  const rankings = /** @type {ComparePage} */ (pageData());
  show(html('h1', '', 'Comparison'));
  for (const [file, ofFile] of groupBy(rankings, (ranking) => ranking[0].file)) {
    const trials = ofFile.flat();
    const models =
        [...new Set(trials.filter(({model}) => model).map(({model, model_basis: basis}) => `${model} (${basis})`))];
    const where = models.length > 0 ?
        `Simulated with ${models.join(', ')}.` :
        `Measured on ${trials[0].device_name || trials[0].device}; whiskers show the spread of the rounds' median.`;
    show(
        html('h2', '', file), html('p', 'note', where), html('div', 'columns', ...curvesOf(trials)),
        ...ofFile.map(barsOf));
  }
}
