/* global pageData, html, show */

const linksAtEachEnd = 12;

/** @param {Finding['path']} path */
function diagramOf({is_cycle: isCycle, links}) {
  const diagram = html('div', isCycle ? 'path cycle' : 'path');
  links.forEach(({name, relation}, index) => {
    const left = links.length - 2 * linksAtEachEnd;
    if (index === linksAtEachEnd && left > 0) diagram.append(html('div', 'relation', `… ${left} more links …`));
    if (index >= linksAtEachEnd && index < linksAtEachEnd + left) return;
    const isDeadEnd = !isCycle && index === links.length - 1;
    diagram.append(html('div', 'waiter', name), html('div', isDeadEnd ? 'relation end' : 'relation', relation));
  });
  if (isCycle) diagram.append(html('div', 'waiter again', links[0].name));
  return diagram;
}

/**
 * Each step lights up what it names in the diagram.
 * @param {string[]} steps
 * @param {HTMLElement} diagram
 */
function stepperOf(steps, diagram) {
  const list = html('ol', 'steps');
  const items = steps.map((step) => list.appendChild(html('li', '', step)));
  const [back, forth, count] = [html('button', '', 'Back'), html('button', '', 'Next'), html('span', 'range')];
  let current = 0;
  /** @param {number} index */
  const goTo = (index) => {
    current = Math.max(0, Math.min(steps.length - 1, index));
    items.forEach((item, place) => {
      item.className = ['', 'current', 'later'][Math.sign(place - current) + 1];
    });
    for (const waiter of diagram.querySelectorAll('.waiter'))
      waiter.classList.toggle('current', steps[current].includes(String(waiter.textContent)));
    list.scrollTop = items[current].offsetTop - list.clientHeight / 2;
    count.textContent = `Step ${current + 1} of ${steps.length}`;
  };
  back.onclick = () => goTo(current - 1);
  forth.onclick = () => goTo(current + 1);
  items.forEach((item, index) => {
    item.onclick = () => goTo(index);
  });
  goTo(0);
  return [html('p', 'controls', back, forth, count), list];
}

/** @param {Finding} finding */
function showFinding({kind, explanation, path, schedule, shortest, replay}) {
  const diagram = diagramOf(path);
  const columns = html('div', 'columns');
  if (path.links.length > 0)
    columns.append(html('section', '', html('h3', '', path.is_cycle ? 'The cycle' : 'Who waits for whom'), diagram));
  if (schedule.length > 0)
    columns.append(html(
        'section', '', html('h3', '', `${shortest ? 'A shortest' : 'A'} schedule that shows it`),
        ...stepperOf(schedule, diagram)));
  show(html('h2', '', kind), html('pre', '', explanation), columns);
  if (replay !== null)
    show(html(
        'p', 'note', 'To see it again, give run the same file and options, and ',
        html('code', '', `--replay ${replay}`)));
}

for (const {file, policy, verdict, method, states, findings} of /** @type {CheckPage} */ (pageData())) {
  show(
      html('h1', '', file, ' ', html('span', verdict === 'proved' ? 'good' : 'bad', verdict)),
      html('p', '', `Policy ${policy}; ${method}; ${states.toLocaleString('en')} states.`));
  findings.forEach(showFinding);
}
