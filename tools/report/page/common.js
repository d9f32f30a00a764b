/* exported pageData, html, show, timeText, percentText, variantText, colourOf, seriesColour, table, groupBy */
'use strict';

/** @returns {unknown} */
function pageData() {
  return JSON.parse(String(/** @type {HTMLElement} */ (document.getElementById('data')).textContent));
}

/**
 * Strings become text nodes, so nothing from the data is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {...Node} parts */
function show(...parts) {
  document.body.append(...parts);
}

/** @param {number} timeNs */
function timeText(timeNs, digits = 3) {
  const units = ['ns', 'µs', 'ms', 's'];
  let power = 0;
  while (power < units.length - 1 && Math.abs(timeNs) >= 999.5 * 1000 ** power) ++power;
  return `${Number((timeNs / 1000 ** power).toPrecision(digits))} ${units[power]}`;
}

/** @param {number} fraction */
function percentText(fraction) {
  return `${(100 * fraction).toFixed(1)}%`;
}

/** @param {Variant} variant */
function variantText(variant, keys = Object.keys(variant)) {
  return keys.map((key) => `${key}=${variant[key]}`).join(', ');
}

/** @type {Record<string, string>} */
const styleColours = {
  'kernel': '#3b7dd8',
  'kernels': '#3b7dd8',
  'transfer': '#2aa198',
  'copies and fills': '#2aa198',
  'host task': '#9a5fd0',
  'host work': '#c2456b',
  'submission': '#e08a1e',
  'query': '#d1382f',
  'queries': '#d1382f',
  'driver call': '#a9741f',
  'dependency': '#6f9a2f',
  'latency': '#7d8794',
  'wait': '#a9b1bc',
};

/** @param {string} style A slice's style, or a cause. */
function colourOf(style) {
  return styleColours[style];
}

/** @param {number} index */
function seriesColour(index) {
  return `hsl(${(215 + 137.5 * index) % 360}, 62%, ${index % 2 ? 42 : 52}%)`;
}

/**
 * @param {string[]} heads
 * @param {(Node | string)[][]} rows
 */
function table(heads, rows) {
  const body = html('tbody', '');
  for (const cells of rows) body.append(html('tr', '', ...cells.map((cell) => html('td', '', cell))));
  return html('table', '', html('thead', '', html('tr', '', ...heads.map((head) => html('th', '', head)))), body);
}

/**
 * In the order in which the keys first come.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) || [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}
