// The end of a brief. Each role is asked only for the keys that Baton reads from it.
import { isWriter, type UnitSpec } from '../../workflow/plan';
import { shapeOf } from '../../workflow/readiness';
import { roleOf } from '../../workflow/roles';
import { unitOf, type UnitState, type Workflow } from '../../workflow/state';
import handOff from '../prompts/results/hand-off.md';
import readerResult from '../prompts/results/reader.md';
import replies from '../prompts/results/replies.md';
import writerResult from '../prompts/results/writer.md';
import type { Playbook } from '../rules';
import { fill, paragraphs } from '../template';
import { isAskedToReply } from '../threads';

export function resultFormat(workflow: Workflow, { spec }: UnitState, playbook: Playbook): string {
  const options = handOffOptions(workflow, spec, playbook);
  const skills = spec.skills_required.length > 0 ? '"skills_used": [], ' : '';
  return paragraphs(
    fill(isWriter(spec) ? writerResult : readerResult, { skills }),
    isAskedToReply(workflow, spec.unit) && replies.trim(),
    options && fill(handOff, { options }),
  );
}

function handOffOptions(workflow: Workflow, spec: UnitSpec, { rules }: Playbook): string {
  const planned = (shapeOf(workflow).dependents.get(spec.unit) ?? []).map((id) => roleOf(unitOf(workflow, id).spec));
  const open = rules.filter(({ from, to, on }) => from === roleOf(spec) && on === 'request' && !planned.includes(to));
  return open.map(({ to, when }) => `to \`${to}\` when ${when}`).join(', or ');
}
