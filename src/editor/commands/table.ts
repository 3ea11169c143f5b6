import { command, onUnit, onWorkflow, viewing, type Command } from './command';
import { start } from './run';

export const COMMANDS = {
  run: onWorkflow('run', (services, { id }) => start(services, { id })),
  resume: onWorkflow('resume', (services, { id }) => start(services, { id })),
  approve: onWorkflow('approve', (services, { id }) => start(services, { id }, {}, true)),
  dispatch: onUnit('dispatch', start),
  stop: onWorkflow('stop', ({ act }, { id }) => act('stop', { id })),
  tick: command(({ act }, given) => act('tick', given as never)),
  show_graph: viewing(onWorkflow('show', ({ panel }, { id, unit }) => panel.showGraph(id, unit))),
  show_unit: viewing(onUnit('show', ({ panel }, { id, unit }) => panel.showUnit(id, unit))),
  show_timeline: viewing(onWorkflow('show', ({ panel }, { id }) => panel.showTimeline(id))),
} satisfies Record<string, Command>;
