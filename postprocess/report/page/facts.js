// Tables from the summaries.
import {card, element, section, styled, swatch, table} from './dom.js';
import {css, surfaceColour} from './palette.js';
import {counted, rounded, spokenPoint, spokenPressure, spokenTime, spokenVolume, timeOr} from './words.js';

const listCard = (title, headings, rows) =>
    (rows.length > 0 ? card(title, element('div.scroll', table(headings, rows))) : null);

function openTimes({opened, closed}) {
  if (opened === null) return 'never';
  const parts = [
    opened > 0 && `from ${spokenTime(opened)}`, closed !== null && `until ${spokenTime(closed)}`
  ].filter(Boolean);
  return parts.join(' ') || 'always';
}

function listsOf({name, summary}, isNamed) {
  const title = (text) => (isNamed ? `${name}: ${text.toLowerCase()}` : text);
  const ports = ['gate', 'vent'].flatMap(
      (kind) =>
          Object.entries(summary[`${kind}s`])
              .map(
                  ([port, facts]) =>
                      [`${kind} ${port}`, spokenVolume(facts.volume),
                          facts.peak_pressure ? spokenPressure(facts.peak_pressure) : '', openTimes(facts)]));
  const spots = summary.dry_spots.map(
      ({centre, volume, pressure}) => [spokenPoint(centre), spokenVolume(volume), spokenPressure(pressure)]);
  return [
    listCard(title('Dry spots'), ['Around', 'Volume', 'Air'], spots),
    listCard(title('Gates and vents'), ['', 'Resin', 'Peak', 'Open'], ports),
    listCard(
        title('Fronts that closed'), ['At', 'After'],
        summary.closures.map(({centre, time}) => [spokenPoint(centre), spokenTime(time)])),
  ];
}

export function figureSection({runs}) {
  const row = (name, say) => [name, ...runs.map(({summary}) => say(summary))];
  const sensors = [...new Set(runs.flatMap(({summary}) => Object.keys(summary.sensors)))];
  const rows = [
    row('Fill time', (summary) => timeOr(summary.fill_time, 'not filled')),
    row('99% full after', (summary) => timeOr(summary.time_to_99, 'never')),
    row('Filled', (summary) => `${Math.floor(1e4 * summary.filled_fraction) / 100}%`),
    row('Resin injected', (summary) => spokenVolume(summary.resin.injected)),
    row('Peak opening force',
        (summary) => (summary.peak_force > 0 ? `${rounded(summary.peak_force / 1e3)} kN` : 'none')),
    ...sensors.map(
        (name) => row(
            `Sensor ${name}`,
            (summary) =>
                (Object.hasOwn(summary.sensors, name) ? timeOr(summary.sensors[name].arrival, 'dry') : '–'))),
  ];
  const isOne = runs.length === 1;
  const fill = listCard('The fill', isOne ? null : ['', ...runs.map((run) => run.name)], rows);
  const lists = runs.flatMap((run) => listsOf(run, !isOne));
  return section(
      'In figures',
      isOne ? element('div.grid', fill, lists) : element('div.stack', fill, element('div.grid', lists)));
}

/** One bar, with a piece for each name and its seconds. */
function bar(shares) {
  const total = shares.reduce((sum, [, spent]) => sum + spent, 0);
  const piece = ([, spent], k) =>
      styled(element('i'), {flex: `${spent / total} 0 0`, background: css(surfaceColour(k))});
  return element('div.shares', shares.map(piece));
}

function barKey(shares) {
  const entry = ([name, spent], k) =>
      swatch(css(surfaceColour(k)), `${name} ${spokenTime(Number(spent.toFixed(3)))}`);
  return element('div.swatches', shares.map(entry));
}

/** What each rank did with its time. */
function accountOf({ranks, imbalance}) {
  const most = 16;
  const mean =
      Object.keys(ranks[0].seconds)
          .map((name) => [name, ranks.reduce((sum, {seconds}) => sum + seconds[name], 0) / ranks.length]);
  const title = ranks.length === 1 ?
      'By activity' :
      `By rank${
          ranks.length > most ? `, the first ${most}` :
                                ''}, and their mean. In the fill, the busiest computed ${
          Math.round(100 * imbalance)}% longer than the mean.`;
  return [
    element('p.note', title),
    element('div.ranks', ranks.slice(0, most).map(({seconds}) => bar(Object.entries(seconds)))), barKey(mean)
  ];
}

function computingCard({name, summary: {seconds: {total, ...phases}, run, mesh, account}}, isNamed) {
  const rest = Object.values(phases).reduce((left, spent) => left - spent, total);
  const shares = [...Object.entries(phases), ['start-up', Math.max(0, rest)]];
  const threads = `${counted(run.threads, 'thread')}${run.ranks > 1 ? ' each' : ''}`;
  const where = run.device === 'gpu' ? 'on the GPU' : /@/.test(run.plan) ? run.plan : threads;
  const work = {
    node: mesh.nodes,
    element: mesh.elements,
    step: run.steps,
    solve: run.solves,
    iteration: run.iterations
  };
  return card(
      `${isNamed ? `${name}: ` : ''}${spokenTime(total)}, with ${counted(run.ranks, 'rank')}, ${where}`,
      bar(shares), barKey(shares), account ? accountOf(account) : null,
      element('p.note', Object.keys(work).map((noun) => counted(work[noun], noun)).join(', ')));
}

export function computingSection({runs}) {
  return section(
      'Where the computing time went',
      element('div.grid', runs.map((run) => computingCard(run, runs.length > 1))));
}
