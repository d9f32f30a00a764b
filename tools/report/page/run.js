/* global pageData, html, show, table, bar, legend, colourOf, timeText, percentText, groupBy, Timeline */

/** @type {Record<string, string>} */
const meanings = {
  'kernels': 'Kernels running',
  'copies and fills': 'Copies and fills running',
  'host task': 'A host task ran, or a host accessor was held',
  'host work': 'The program\'s own code, between its calls',
  'submission': 'The runtime and the driver\'s calls',
  'queries': 'Asking the driver what is complete',
  'dependency': 'Between an operation and one queued behind it, or behind another device',
  'latency': 'Until the device sees a call, or the host an end',
};

/**
 * @param {TimeByCause} causes
 * @param {number} wholeNs
 */
function causeTable(causes, wholeNs) {
  const rows = Object.entries(causes).sort((one, other) => other[1] - one[1]);
  return table(
      ['Cause', 'Time', 'Of the run', '', ''],
      rows.map(
          ([cause, timeNs]) =>
              [cause,
               timeText(timeNs),
               percentText(timeNs / wholeNs),
               bar(timeNs / wholeNs, colourOf(cause)),
               html('small', '', meanings[cause]),
  ]));
}

/**
 * What ran for longest on the critical path, by its place in the source.
 * @param {TimelineData} timeline
 */
function heaviestCommands({tracks, names, texts, labels, places, length_ns: wholeNs}) {
  const path = tracks[0].rows[0];
  const running = [...path.commands.keys()].filter(
      (link) => path.commands[link] >= 0 &&
          ['kernels', 'copies and fills', 'host task'].includes(names[path.names[link]][0]));
  const groups = groupBy(
      running,
      (link) => `${texts[labels[path.commands[link]]] || names[path.names[link]][0]} (${
          texts[places[path.commands[link]]]})`);
  const totals = [...groups].map(
      ([name, links]) =>
          ({name, count: links.length, timeNs: links.reduce((sum, link) => sum + path.lengths[link], 0)}));
  return table(
      ['Longest on it', 'Times', 'Time', 'Of the run'],
      totals.sort((one, other) => other.timeNs - one.timeNs)
          .slice(0, 8)
          .map(({name,
                 count,
                 timeNs}) => [name, count.toLocaleString('en'), timeText(timeNs), percentText(timeNs / wholeNs)]));
}

/** @param {TimelineData} timeline */
function showTimeline(timeline) {
  const wholeNs = Math.max(1, timeline.length_ns);
  const view = new Timeline(timeline);
  const styles = [...new Set(timeline.names.map(([, style]) => style))].filter(
      (style) => !['kernel', 'transfer', 'query'].includes(style));
  show(view.element, legend(styles.map((style) => [style, colourOf(style)])));
  view.begin();
  if (!timeline.simulated) {
    show(html(
        'p', 'note',
        `The timeline is of one more run, which took ${
            timeText(wholeNs)}: timing every operation slows the host down. A batch is timed as a whole.`));
  }
  const idle = html('section', '');
  for (const {device, causes} of timeline.idle) {
    const idleNs = Object.values(causes).reduce((sum, each) => sum + each, 0);
    idle.append(
        html('h2', '', `Why device ${device} sat idle for ${percentText(idleNs / wholeNs)} of the run`),
        causeTable(causes, wholeNs));
  }
  show(html(
      'div', 'columns', idle,
      html(
          'section', '', html('h2', '', 'The critical path'), causeTable(timeline.critical, wholeNs),
          heaviestCommands(timeline))));
}

{
  const {run, description, timeline} = /** @type {RunPage} */ (pageData());
  const where =
      run.model ? `simulated with model ${run.model} (${run.model_basis})` : `on ${run.device_name || run.device}`;
  const figures = run.elapsed_ns === null ?
      '' :
      `: ${Number(run.commands).toLocaleString('en')} commands in ${timeText(run.elapsed_ns)}`;
  document.title = `${run.file}: dagwright run`;
  show(
      html('h1', '', run.file, ' ', html('span', run.outcome === 'completed' ? 'good' : 'bad', run.outcome)),
      html('p', '', `Policy ${run.policy}, ${where}${figures}.`));
  if (description) show(html('p', 'note', description));
  if (run.explanation) show(html('pre', '', run.explanation));
  if (timeline) showTimeline(timeline);
}
