// The report's plots. app/report/plot_data.cpp writes their data. Text from a capture is only ever set as textContent.
'use strict';

const plotTitles = {
  frame: 'Frame time, ms',
  host: 'Host time, ms',
  device: 'Device time, ms',
  steps: 'Steps per frame',
  latency: 'Latency, ms',
  error: 'Animation error, ms',
};
// These are limits and not measurements, so they are dashed.
const dashedColumns = ['target_ms', 'budget_ms'];
// The mouse finds a late frame from this many pixels away, since a spike may be one pixel wide.
const reachPixels = 4;
// Zooming stops at this many average frames, and a button that zooms to one frame shows this many around it.
const fewestFramesInView = 4;
const framesAroundOne = 80;

function add(parent, tag, className = '', text = '') {
  return parent.appendChild(Object.assign(document.createElement(tag), {className, textContent: text}));
}

const styleOf = (element, property) => getComputedStyle(element).getPropertyValue(property).trim();
const withDigits = (value, digits) => value.toLocaleString('en', {maximumFractionDigits: digits});

/** The values of a column, with NaN where they are unknown. */
function unpack({packed, scale}) {
  const values = [];
  let last = 0;
  for (let at = 0, code = 0, weight = 1; at < packed.length; ++at) {
    const digit = packed.charCodeAt(at) - 63;
    code += (digit % 32) * weight;
    weight *= 32;
    if (digit >= 32) continue;
    if (code > 0) last += code % 2 === 1 ? (code - 1) / 2 : (2 - code) / 2;
    values.push(code > 0 ? last / scale : NaN);
    code = 0;
    weight = 1;
  }
  return Float64Array.from(values);
}

function commonOptions(element) {
  return {
    legend: 'never',
    highlightCircleSize: 0,
    includeZero: true,
    strokeWidth: 1.3,
    rightGap: 20,
    gridLineColor: styleOf(element, '--rule'),
    gridLineWidth: 1,
    axisLineColor: styleOf(element, '--rule'),
  };
}

const timeAxis = labelled => ({
  axisLabelWidth: 80, pixelsPerLabel: 90, axisLabelFormatter: time => labelled ? `${withDigits(time, 5)} s` : '',
});
const valueAxis = () => ({axisLabelWidth: 48, pixelsPerLabel: 28, axisLabelFormatter: value => withDigits(value, 4)});

/** One capture's frames. */
class Frames {
  constructor(capture) {
    this.time = unpack(capture.time);
    this.cause = unpack(capture.cause);
    this.columns = capture.columns.map(column => ({...column, values: unpack(column)}));
    this.length = this.columns.find(column => column.key === 'frame_ms')?.values;
    this.sentences = new Map(capture.sentences.map(([time, text]) => [time / capture.time.scale, text]));
  }

  /** The index of the first frame at or after `time`, or the count of frames if there is none. */
  firstFrom(time) {
    let low = 0;
    for (let high = this.time.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.time[middle] < time) low = middle + 1; else high = middle;
    }
    return low;
  }

  /** The frame that the mouse means: the longest late one within `reach` seconds, or else the nearest. */
  near(time, reach) {
    let best = -1;
    for (let index = this.firstFrom(time - reach); this.time[index] <= time + reach; ++index) {
      if (this.cause[index] > 0 && (best < 0 || this.length?.[index] > this.length?.[best])) best = index;
    }
    if (best >= 0) return best;
    const after = Math.min(this.firstFrom(time), this.time.length - 1);
    return after > 0 && time - this.time[after - 1] < this.time[after] - time ? after - 1 : after;
  }

  /**
   * Rows for dygraphs, of the time and each of `series`, which give a frame's value. Frames that share a pixel become
   * two rows, of their lowest and their highest values, so drawing takes no longer for an hour and loses no spike.
   */
  rows(series, [from, to], pixels) {
    const rows = [];
    const end = Math.min(this.firstFrom(to) + 1, this.time.length);
    for (let first = Math.max(this.firstFrom(from) - 1, 0), next; first < end; first = next) {
      next = Math.min(Math.max(this.firstFrom(this.time[first] + (to - from) / pixels), first + 1), end);
      const lowest = [this.time[first]];
      const highest = [this.time[next - 1]];
      for (const valueOf of series) {
        let low = Infinity;
        let high = -Infinity;
        for (let index = first; index < next; ++index) {
          const value = valueOf(index);
          if (value < low) low = value;
          if (value > high) high = value;
        }
        lowest.push(low <= high && !valueOf.highestOnly ? low : null);
        highest.push(low <= high ? high : null);
      }
      if (next - first > 1) rows.push(lowest);
      rows.push(highest);
    }
    return rows;
  }
}

/** A capture's plots against time. They share one axis, and so zoom and move together. */
class Timeline {
  constructor(article, capture) {
    this.capture = capture;
    this.frames = new Frames(capture);
    this.section = article.querySelector('.timeline');
    const {time} = this.frames;
    const span = Math.max(time[time.length - 1] - time[0], 1e-3);
    this.frameSeconds = span / capture.frames;
    this.whole = [time[0] - span / 200, time[0] + span * 1.005];
    this.view = this.whole;

    const measured = this.frames.columns.filter(({key}) => !dashedColumns.includes(key));
    const kinds = Object.keys(plotTitles).filter(kind => measured.some(column => column.plot === kind));
    if (kinds.length === 0 || time.length < 2) {
      this.section.replaceChildren();
      for (const button of article.querySelectorAll('[data-time]')) button.replaceWith(button.textContent);
      return;
    }
    this.addHeader();
    this.plots = kinds.map(kind => this.addPlot(kind, kind === kinds[0], kind === kinds[kinds.length - 1]));
    this.details = add(this.section, 'div', 'details');
    this.hideDetails();
    for (const button of article.querySelectorAll('[data-time]')) {
      button.onclick = () => this.zoomAround(Number(button.dataset.time));
    }
  }

  addHeader() {
    const header = add(this.section, 'header');
    add(header, 'h3', '', 'Frame by frame');
    add(header, 'span', 'hint', 'Drag or Ctrl + scroll to zoom, Shift + drag to move, double-click to reset.');
    this.reset = add(header, 'button', '', 'Show all');
    this.reset.disabled = true;
    this.reset.onclick = () => this.show(this.whole);
    const kept = this.frames.time.length;
    if (kept === this.capture.frames) return;
    add(this.section, 'p', 'note', `Of ${withDigits(this.capture.frames, 0)} frames, the plots keep the ` +
        `${withDigits(kept, 0)} that stand out from their neighbours. The figures cover them all.`);
  }

  seriesOf(kind) {
    const {columns, cause, length} = this.frames;
    const series = columns.filter(column => column.plot === kind).map(({key, label, values}) => ({
      key, label, valueOf: index => values[index], options: dashedColumns.includes(key) ? {strokePattern: [4, 3]} : {},
    }));
    if (kind === 'frame' && length && cause.some(value => value > 0)) {
      const valueOf = Object.assign(index => cause[index] > 0 ? length[index] : NaN, {highestOnly: true});
      series.push({key: 'late', label: 'late', valueOf, options: {strokeWidth: 0, drawPoints: true, pointSize: 2.5}});
    }
    return series;
  }

  addPlot(kind, tall, withAxis) {
    const figure = add(this.section, 'figure');
    const caption = add(figure, 'figcaption');
    add(caption, 'b', '', plotTitles[kind]);
    const series = this.seriesOf(kind);
    for (const {key, label, options} of series) {
      const legend = add(caption, 'span', `key ${key}`, label);
      options.color = styleOf(legend, '--colour');
      if (series.length === 1) legend.remove();
    }
    if (tall && this.capture.changes.length > 0) add(caption, 'span', 'key change', 'a change');
    const frame = add(figure, 'div', 'frame');
    const area = add(frame, 'div', `plot${tall ? ' tall' : ''}${withAxis ? ' with-axis' : ''}`);
    const plot = {series, area, cursor: add(frame, 'div', 'cursor')};
    plot.graph = new Dygraph(area, this.rowsOf(plot), {
      ...commonOptions(area),
      labels: ['time', ...series.map(({key}) => key)],
      series: Object.fromEntries(series.map(({key, options}) => [key, options])),
      connectSeparatedPoints: true,
      dateWindow: this.view,
      xAxisHeight: withAxis ? 22 : 7,
      axes: {x: timeAxis(withAxis), y: valueAxis()},
      interactionModel: this.interaction(),
      underlayCallback: (canvas, box, graph) => this.drawChanges(canvas, box, graph),
      zoomCallback: (from, to) => this.show([from, to]),
      drawCallback: (graph, first) => first || this.follow(graph),
    });
    area.addEventListener('mousemove', event => this.showDetails(plot.graph, event));
    area.addEventListener('mouseleave', () => this.hideDetails());
    area.addEventListener('wheel', event => this.zoomByWheel(plot.graph, event), {passive: false});
    return plot;
  }

  // dygraphs' own, except that a double click shows the whole capture and not just the rows that the plot now holds.
  interaction() {
    return {...Dygraph.defaultInteractionModel, dblclick: () => this.show(this.whole)};
  }

  rowsOf({series, area}) {
    return this.frames.rows(series.map(({valueOf}) => valueOf), this.view, Math.max(area.clientWidth, 100));
  }

  drawChanges(canvas, box, graph) {
    canvas.save();
    canvas.fillStyle = styleOf(this.section, '--amber');
    for (const {from, to} of this.capture.changes) {
      const left = Math.max(graph.toDomXCoord(from), box.x - 2);
      const right = Math.min(graph.toDomXCoord(to), box.x + box.w);
      if (right < left) continue;
      canvas.globalAlpha = right - left > 4 ? 0.14 : 0.55;
      canvas.fillRect(left - 0.75, box.y, right - left + 1.5, box.h);
    }
    canvas.restore();
  }

  // A plot that is being dragged sideways takes the others with it.
  follow(graph) {
    const [from, to] = graph.xAxisRange();
    if (!this.showing && (from !== this.view[0] || to !== this.view[1])) queueMicrotask(() => this.show([from, to]));
  }

  show([from, to]) {
    const [start, end] = this.whole;
    const width = Math.min(Math.max(to - from, fewestFramesInView * this.frameSeconds), end - start);
    const left = Math.max(Math.min((from + to - width) / 2, end - width), start);
    this.view = [left, left + width];
    this.reset.disabled = width >= end - start;
    this.hideDetails();
    this.showing = true;
    for (const plot of this.plots) plot.graph.updateOptions({file: this.rowsOf(plot), dateWindow: this.view});
    this.showing = false;
  }

  zoomAround(time) {
    const half = framesAroundOne * this.frameSeconds / 2;
    this.show([time - half, time + half]);
    this.section.scrollIntoView({block: 'nearest'});
  }

  // With Ctrl, which a touchpad's pinch also sends. The wheel alone scrolls the page.
  zoomByWheel(graph, event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const time = graph.toDataXCoord(graph.eventToDomCoords(event)[0]);
    const factor = Math.exp(Math.max(Math.min(event.deltaY / 100, 0.5), -0.5));
    this.show(this.view.map(edge => time + (edge - time) * factor));
  }

  hideDetails() {
    this.details.hidden = true;
    for (const {cursor} of this.plots) cursor.hidden = true;
  }

  showDetails(graph, event) {
    const box = graph.getArea();
    const x = graph.eventToDomCoords(event)[0];
    if (event.buttons !== 0 || x < box.x || x > box.x + box.w) return this.hideDetails();
    const reach = reachPixels * (this.view[1] - this.view[0]) / box.w;
    const index = this.frames.near(graph.toDataXCoord(x), reach);
    this.describe(index, reach);
    const left = graph.toDomXCoord(this.frames.time[index]);
    for (const {cursor} of this.plots) {
      cursor.hidden = left < box.x || left > box.x + box.w;
      cursor.style.left = `${left}px`;
    }

    const {details} = this;
    details.hidden = false;
    const gap = 18;
    const fitsRight = event.clientX + gap + details.offsetWidth < document.documentElement.clientWidth;
    details.style.left = `${Math.max(fitsRight ? event.clientX + gap : event.clientX - gap - details.offsetWidth, 0)}px`;
    details.style.top = `${Math.max(Math.min(event.clientY + gap, innerHeight - details.offsetHeight - gap), 0)}px`;
  }

  describe(index, reach) {
    const {time, cause, columns, sentences} = this.frames;
    const {name, advice} = this.capture.causes[cause[index]];
    this.details.replaceChildren();
    add(add(this.details, 'h4', '', `At ${time[index].toFixed(3)} s`), 'b', '', name && `late: ${name}`);
    const table = add(this.details, 'table', 'parts');
    for (const {key, label, unit, values, scale} of columns) {
      if (Number.isNaN(values[index])) continue;
      const row = add(table, 'tr');
      add(add(row, 'th'), 'span', `key ${key}`, key === 'device_ms' ? `device: ${label}` : label);
      add(row, 'td', '', `${values[index].toFixed(values[index] < 1 || !unit ? Math.log10(scale) : 2)} ${unit}`.trim());
    }
    const why = name && (sentences.get(time[index]) ?? advice);
    if (why) add(this.details, 'p', '', why);
    for (const {from, to, text} of this.capture.changes) {
      if (time[index] >= from - reach && time[index] <= to + reach) add(this.details, 'p', 'note', `Changed: ${text}`);
    }
  }
}

/** Frame time against its percentile, with the tail stretched, for one capture or two. */
function addPercentiles(section, captures) {
  if (captures.some(capture => capture.percentiles.length === 0)) return;
  add(section, 'h3', '', 'Frame time by percentile, ms');
  const caption = add(section, 'figcaption');
  const keys = captures.map(({name}, index) => add(caption, 'span', `key ${index === 0 ? 'first' : 'second'}`, name));
  const readout = add(caption, 'span');
  const percent = nines => `${withDigits(100 - 100 * 0.1 ** nines, Math.ceil(nines))}%`;
  const rows = captures[0].percentiles.map(([nines], point) => [nines, ...captures.map(c => c.percentiles[point][1])]);
  const area = add(section, 'div', 'plot tall');
  new Dygraph(area, rows, {
    ...commonOptions(area),
    labels: ['percentile', 'first', 'second'].slice(0, captures.length + 1),
    colors: keys.map(key => styleOf(key, '--colour')),
    strokeWidth: 2,
    highlightCircleSize: 3,
    axes: {x: {ticker: () => [0, 1, 2, 3, 4].map(v => ({v, label: percent(v)}))}, y: valueAxis()},
    xRangePad: 4,
    interactionModel: {},
    highlightCallback: (event, nines, points) => {
      readout.textContent = `${percent(nines)}: ${points.map(({yval}) => `${yval.toFixed(2)} ms`).join(' and ')}`;
    },
    unhighlightCallback: () => { readout.textContent = ''; },
  });
}

const captures = JSON.parse(document.getElementById('captures').textContent);
const timelines = [...document.querySelectorAll('article')].map((article, i) => new Timeline(article, captures[i]));
addPercentiles(document.getElementById('percentiles'), captures);
