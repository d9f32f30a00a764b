/* global html, colourOf, timeText */
/* exported Timeline */

const rowHeight = 18;
const labelWidth = 190;
const rulerHeight = 24;
const mostRowsOfATrack = 12;

/** Slices that do not overlap, in order. */
class Row {
  /**
   * @param {PackedRow} packed
   * @param {number} top
   */
  constructor(packed, top) {
    let start = 0;
    this.starts = Float64Array.from(packed.steps, (step) => (start += step));
    this.ends = this.starts.map((each, index) => each + packed.lengths[index]);
    this.names = packed.names;
    this.commands = packed.commands;
    this.top = top;
  }

  /** @param {number} timeNs */
  firstEndingFrom(timeNs, low = 0) {
    for (let high = this.ends.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.ends[middle] < timeNs)
        low = middle + 1;
      else
        high = middle;
    }
    return low;
  }
}

/** A canvas whose drawing takes time by its pixels, and not by the slices. Its view is kept in the address. */
class Timeline {
  /** @param {TimelineData} data */
  constructor(data) {
    this.data = data;
    this.canvas = html('canvas', '');
    this.canvas.tabIndex = 0;
    this.canvas.setAttribute('aria-label', 'The timeline');
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    this.detail = html(
        'p', 'detail',
        'Scroll or press + and − to zoom; drag or press ← and → to move; click a slice to follow its command.');
    this.range = html('span', 'range');
    /** @type {Row[]} */
    this.rows = [];
    /** @type {{text: string, top: number, isGroup: boolean}[]} */
    this.labels = [];
    this.height = this.layOut();
    this.chosen = -1;
    this.view = {from: 0, to: Math.max(1, data.length_ns)};
    const all = html('button', '', 'Show all');
    all.onclick = () => this.look(0, data.length_ns);
    this.element = html('div', 'timeline', html('p', 'controls', all, this.range), this.canvas, this.detail);
    this.listen();
  }

  layOut() {
    const {tracks} = this.data;
    let top = rulerHeight;
    for (const group of new Set(['', 'host', ...tracks.map((track) => track.group)])) {
      if (group) this.labels.push({text: group, top: (top += rowHeight + 6) - rowHeight, isGroup: true});
      for (const {name, rows} of tracks.filter((track) => track.group === group)) {
        const hidden = rows.length - mostRowsOfATrack;
        this.labels.push({text: hidden > 0 ? `${name} (+${hidden} rows)` : name, top, isGroup: false});
        for (const row of rows.slice(0, mostRowsOfATrack)) this.rows.push(new Row(row, (top += rowHeight) - rowHeight));
        top += 4;
      }
    }
    return top;
  }

  /** Call it once the element is in the page. */
  begin() {
    const [from, to] = location.hash.slice(1).split('-').map(Number);
    if (to > from)
      this.look(from, to);
    else
      this.look(0, this.data.length_ns);
  }

  get nsPerPixel() {
    return (this.view.to - this.view.from) / Math.max(1, this.canvas.clientWidth - labelWidth);
  }

  /** @param {number} x */
  timeAt(x) {
    return this.view.from + (x - labelWidth) * this.nsPerPixel;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  look(from, to) {
    const whole = Math.max(1, this.data.length_ns);
    const length = Math.min(whole, Math.max(100, to - from));
    const start = Math.min(whole - length, Math.max(0, from));
    this.view = {from: start, to: start + length};
    this.range.textContent = `${timeText(length)} from ${timeText(start, 6)}`;
    this.paint();
  }

  /**
   * @param {number} factor
   * @param {number} about The time that stays where it is.
   */
  zoom(factor, about) {
    const {from, to} = this.view;
    if (factor < 1 && to - from <= 100) return;
    this.look(about + (from - about) * factor, about + (to - about) * factor);
  }

  /** @param {number} pixels */
  move(pixels) {
    this.look(this.view.from + pixels * this.nsPerPixel, this.view.to + pixels * this.nsPerPixel);
  }

  listen() {
    const {canvas} = this;
    let dragged = 0;
    let pending = 0;
    const remember = () => {
      clearTimeout(pending);
      pending = setTimeout(
          () => history.replaceState(null, '', `#${Math.floor(this.view.from)}-${Math.ceil(this.view.to)}`), 300);
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
        this.move(event.deltaX);
      else
        this.zoom(
            Math.exp(Math.max(-1, Math.min(1, event.deltaY / 300))), this.timeAt(Math.max(labelWidth, event.offsetX)));
      remember();
    };
    canvas.onpointerdown = (event) => {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!event.buttons) return this.point(event, false);
      dragged += Math.abs(event.movementX);
      this.move(-event.movementX);
      remember();
    };
    canvas.onclick = (event) => dragged < 4 && this.point(event, true);
    canvas.onkeydown = ({key}) => {
      const middle = (this.view.from + this.view.to) / 2;
      if (key === '+' || key === '=' || key === '-') this.zoom(key === '-' ? 2 : 0.5, middle);
      if (key === 'ArrowLeft' || key === 'ArrowRight') this.move(key === 'ArrowLeft' ? -200 : 200);
      remember();
    };
    addEventListener('resize', () => this.paint());
    addEventListener('hashchange', () => this.begin());
  }

  /**
   * @param {MouseEvent} event
   * @param {boolean} chooses
   */
  point({offsetX, offsetY}, chooses) {
    const row = this.rows.find(({top}) => top <= offsetY && offsetY < top + rowHeight);
    const index = row && offsetX >= labelWidth ? row.firstEndingFrom(this.timeAt(offsetX - 1)) : -1;
    const isHit = row !== undefined && row.starts[index] <= this.timeAt(offsetX + 1);
    if (chooses) {
      this.chosen = isHit ? row.commands[index] : -1;
      this.paint();
    }
    if (!isHit) return;
    const {names, texts, labels, places} = this.data;
    const command = row.commands[index];
    const subject = command < 0 ? '' : `; command ${command + 1} ${texts[labels[command]]} ${texts[places[command]]}`;
    this.detail.textContent = `${names[row.names[index]][0]}: ${timeText(row.ends[index] - row.starts[index])} from ${
        timeText(row.starts[index], 6)}${subject}`;
  }

  paint() {
    const {canvas, pen} = this;
    canvas.style.height = `${this.height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = 'middle';
    const ink = getComputedStyle(canvas).color;
    for (const {text, top, isGroup} of this.labels) {
      pen.font = `${isGroup ? 'bold ' : ''}12px system-ui, sans-serif`;
      pen.fillStyle = ink;
      pen.fillText(text, isGroup ? 0 : 10, top + rowHeight / 2, labelWidth - 16);
    }
    pen.font = '11px system-ui, sans-serif';
    pen.beginPath();
    pen.rect(labelWidth, 0, canvas.clientWidth, this.height);
    pen.clip();
    this.paintRuler(ink);
    for (const row of this.rows) this.paintRow(row);
    if (this.chosen >= 0) this.paintChosen(ink);
  }

  /** @param {string} ink */
  paintRuler(ink) {
    const {pen, view, nsPerPixel} = this;
    const decade = 10 ** Math.floor(Math.log10(110 * nsPerPixel));
    const step = decade * ([1, 2, 5].find((times) => times * decade >= 110 * nsPerPixel) || 10);
    for (let time = Math.ceil(view.from / step) * step; time <= view.to; time += step) {
      const x = labelWidth + (time - view.from) / nsPerPixel;
      pen.fillStyle = '#8883';
      pen.fillRect(x, 0, 1, this.height);
      pen.fillStyle = ink;
      pen.fillText(timeText(time, 10), x + 4, rulerHeight / 2);
    }
  }

  /** @param {Row} row */
  paintRow(row) {
    const {pen, view, nsPerPixel} = this;
    for (let index = row.firstEndingFrom(view.from); row.starts[index] <= view.to;) {
      const start = Math.max(row.starts[index], view.from);
      const x = labelWidth + (start - view.from) / nsPerPixel;
      const width = (Math.min(row.ends[index], view.to) - start) / nsPerPixel;
      const [name, style] = this.data.names[row.names[index]];
      pen.fillStyle = colourOf(style);
      pen.fillRect(x, row.top + 1, width > 3 ? width - 0.7 : Math.max(width, 0.7), rowHeight - 2);
      if (width > 26) {
        pen.fillStyle = style === 'wait' ? '#222' : '#fff';
        pen.fillText(name.slice(0, (width - 6) / 6.2), x + 3, row.top + rowHeight / 2, width - 6);
      }
      // Of the slices within one pixel, only the first is drawn.
      index = row.firstEndingFrom(start + nsPerPixel, index + 1);
    }
  }

  /**
   * Outlines the command's slices, and joins its submission to its execution.
   * @param {string} ink
   */
  paintChosen(ink) {
    const {pen, view, nsPerPixel} = this;
    pen.strokeStyle = ink;
    pen.lineWidth = 1.5;
    pen.beginPath();
    for (const row of this.rows.slice(1)) {
      for (let index = -1; (index = row.commands.indexOf(this.chosen, index + 1)) >= 0;) {
        const x = labelWidth + (row.starts[index] - view.from) / nsPerPixel;
        pen.strokeRect(x, row.top, (row.ends[index] - row.starts[index]) / nsPerPixel, rowHeight);
        pen.lineTo(x, row.top + rowHeight / 2);
      }
    }
    pen.stroke();
  }
}
