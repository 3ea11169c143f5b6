import * as z from 'zod';
import { HOST_NAMES } from '../../agents/catalog';
import { openRun } from '../../runner/run-context';
import { missingApproval } from '../../workflow/readiness';
import type { PendingRequest } from '../../workflow/run-request';
import { action, agentOptions, onWorkflow } from '../action';
import { ownWorkflow } from '../refusals';
import { optionInputs, optionsIn } from './ask';
import { termsOf } from './terms';

const host = z.enum(HOST_NAMES);

const pendingRequestSchema = z
  .object({
    units: z.union([z.literal('all'), z.array(z.string())]),
    dispatches: z.array(z.object({ unit: z.string(), host })),
    agent: z.object({
      hosts: z.array(host),
      named: z.boolean(),
      agentCommand: z.string().optional(),
      agentLabel: z.string().optional(),
    }),
    options: z
      .object({ network: z.boolean(), inPlace: z.boolean(), sandbox: z.boolean(), reviewPatches: z.boolean() })
      .partial(),
  })
  .partial() satisfies z.ZodType<PendingRequest>;

/** The terms on which a request would run; without one, those of the commands alone. It changes nothing. */
export const preview = action(
  { ...onWorkflow, request: pendingRequestSchema.optional() },
  (engine, { id, request }) => termsOf(openRun(engine, ownWorkflow(engine, id).id), request),
  { ownProcess: 'blocks' },
);

/** Approves a workflow without running it. `complete` is false if commands or scopes still wait for approval. */
export const approve = action(
  {
    ...onWorkflow,
    ...optionInputs,
    agent: agentOptions.agent,
    agent_command: agentOptions.agent_command,
    inline: z.boolean().optional().describe('Approve its commands, and no agent program'),
  },
  (engine, { id }) => {
    const workflow = ownWorkflow(engine, id);
    const waiting = [...workflow.units.values()].some(
      ({ spec, resolution }) => !resolution && missingApproval(workflow, spec),
    );
    return { id, complete: !waiting };
  },
  {
    outsideRun: true,
    approval(engine, { id, agent, agent_command, inline, ...options }) {
      if (inline) return { id, units: { kind: 'none' } };
      // A run that is under way takes on no more units by this.
      const kind = ownWorkflow(engine, id).phase === 'running' ? 'continue' : 'all';
      return { id, units: { kind }, agent, agent_command, options: optionsIn(options) };
    },
  },
);
