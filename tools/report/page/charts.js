/* global html, seriesColour */
/* exported bar, plot, legend */

/**
 * @param {number} fraction Of the full width.
 * @param {string} colour
 * @param {[number, number]} [interval] As fractions too.
 */
function bar(fraction, colour, interval) {
  const filled = html('div', 'filled');
  Object.assign(filled.style, {width: `${100 * fraction}%`, background: colour});
  const whole = html('div', 'bar', filled);
  if (interval && interval[1] > interval[0]) {
    const whisker = whole.appendChild(html('div', 'whisker'));
    Object.assign(whisker.style, {left: `${100 * interval[0]}%`, width: `${100 * (interval[1] - interval[0])}%`});
  }
  return whole;
}

/** @param {[string, string][]} entries Names and their colours. */
function legend(entries) {
  return html('p', 'legend', ...entries.map(([name, colour]) => {
    const swatch = html('i', '');
    swatch.style.background = colour;
    return html('span', '', swatch, name);
  }));
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function draw(parent, tag, attributes, text = '') {
  const element = parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/**
 * Logarithmic if the values span more than a factor of 20, and otherwise from 0.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to In pixels.
 */
function axisFor(values, from, to) {
  const least = values.reduce((one, other) => Math.min(one, other));
  const most = values.reduce((one, other) => Math.max(one, other));
  const isLogarithmic = least > 0 && most > 20 * least;
  const warp = isLogarithmic ? Math.log10 : Number;
  const low = isLogarithmic ? least / 1.3 : Math.min(0, least);
  const high = isLogarithmic ? most * 1.3 : Math.max(1.05 * most, low + 1e-9);
  const ticks = [];
  if (isLogarithmic) {
    for (let decade = 10 ** Math.floor(Math.log10(low)); decade <= high; decade *= 10) ticks.push(decade, 3 * decade);
  } else {
    const decade = 10 ** Math.floor(Math.log10((high - low) / 4));
    const step = decade * ([5, 2].find((times) => times * decade <= (high - low) / 4) || 1);
    for (let count = Math.ceil(low / step); count * step <= high; ++count) ticks.push(count * step);
  }
  return {
    low,
    high,
    ticks: ticks.filter((tick) => low <= tick && tick <= high),
    /** @param {number} value */
    place: (value) => from + (to - from) * (warp(value) - warp(low)) / (warp(high) - warp(low)),
  };
}

/**
 * Curves or, with a `band`, points about the diagonal, which is drawn with that fraction to either side.
 * @param {Series[]} series
 * @param {{x: string, y: string, xText: (x: number) => string, yText: (y: number) => string, band?: number}} form
 */
function plot(series, form) {
  const [width, height, left, bottom] = [620, form.band === undefined ? 330 : 520, 78, 46];
  const figure = html('figure', '');
  const svg = draw(
      figure, 'svg', {viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${form.y} against ${form.x}`});
  const xs = series.flatMap(({points}) => points.map(({x}) => x));
  const ys = series.flatMap(({points}) => points.map(({y}) => y));
  const across = axisFor(form.band === undefined ? xs : xs.concat(ys), left, width - 24);
  const up = axisFor(form.band === undefined ? ys : xs.concat(ys), height - bottom, 12);
  for (const tick of across.ticks) {
    draw(svg, 'line', {class: 'grid', x1: across.place(tick), x2: across.place(tick), y1: 12, y2: height - bottom});
    draw(svg, 'text', {x: across.place(tick), y: height - bottom + 16, 'text-anchor': 'middle'}, form.xText(tick));
  }
  for (const tick of up.ticks) {
    draw(svg, 'line', {class: 'grid', x1: left, x2: width - 24, y1: up.place(tick), y2: up.place(tick)});
    draw(svg, 'text', {x: left - 6, y: up.place(tick) + 4, 'text-anchor': 'end'}, form.yText(tick));
  }
  draw(svg, 'text', {x: (left + width) / 2, y: height - 6, 'text-anchor': 'middle'}, form.x);
  draw(svg, 'text', {transform: `translate(12 ${(height - bottom) / 2}) rotate(-90)`, 'text-anchor': 'middle'}, form.y);
  for (const slope of form.band === undefined ? [] : [1 - form.band, 1, 1 + form.band].filter((each) => each > 0)) {
    const [x1, x2] = [Math.max(across.low, across.low / slope), Math.min(across.high, across.high / slope)];
    draw(svg, 'line', {
      class: slope === 1 ? 'diagonal' : 'diagonal edge',
      x1: across.place(x1),
      y1: up.place(slope * x1),
      x2: across.place(x2),
      y2: up.place(slope * x2)
    });
  }
  series.forEach(({points}, index) => {
    const places = points.map(({x, y}) => [across.place(x), up.place(y)]);
    if (form.band === undefined)
      draw(svg, 'polyline', {points: places.join(' '), stroke: seriesColour(index), class: 'curve'});
    places.forEach(([cx, cy], point) => {
      draw(draw(svg, 'circle', {cx, cy, r: 4, fill: seriesColour(index)}), 'title', {}, points[point].title);
    });
  });
  if (series.some(({name}) => name)) figure.append(legend(series.map(({name}, index) => [name, seriesColour(index)])));
  return figure;
}
