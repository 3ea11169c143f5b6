// All that the extension and its panel say to each other. The panel shows agents' text, so what it sends is checked.
import '../workflow/zod';
import * as z from 'zod';
import type { ApprovalView } from './approval-view';
import type { ViewDelta } from './delta';
import type { HistoryEntry } from './history';
import type { LogView } from './log';
import { OFFERS, type Offer } from './offers';
import type { AttemptSummary, UnitDetail } from './unit-detail';
import type { WorkflowView } from './workflow-view';

const name = z.string().min(1).max(300);

/** What the panel shows. `unit` is the selection, which all pages share. */
const placeSchema = z.object({
  id: name,
  page: z.enum(['graph', 'unit', 'timeline', 'review']),
  unit: name.optional(),
  /** On the unit page: an attempt other than the last. */
  attempt: z.int().positive().optional(),
});

/** Whose work a review is for. */
const reviewKindSchema = z.enum(['agents', 'inline']);
export type ReviewKind = z.output<typeof reviewKindSchema>;

export const savedStateSchema = z.object({ place: placeSchema, review: reviewKindSchema.optional() });

const runOptionsSchema = z.object({
  inPlace: z.boolean().optional(),
  network: z.boolean().optional(),
  sandbox: z.boolean().optional(),
});

export const fromPanelSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('moved'), place: placeSchema }),
  z.object({
    type: z.literal('perform'),
    offer: z.enum([...(Object.keys(OFFERS) as Offer[]), 'stop', 'report', 'read_report']),
    id: name,
    unit: name.optional(),
    decision: name.optional(),
  }),
  z.object({ type: z.literal('open'), id: name, path: z.string().min(1), line: z.int().optional() }),
  z.object({ type: z.literal('tick'), id: name, unit: name, item: z.int().min(0), ticked: z.boolean() }),
  z.object({ type: z.literal('revise'), options: runOptionsSchema }),
  z.object({ type: z.literal('approve'), edition: z.int() }),
  z.object({ type: z.literal('decline') }),
]);

export type Place = z.output<typeof placeSchema>;
export type RunOptions = z.output<typeof runOptionsSchema>;
export type FromPanel = z.output<typeof fromPanelSchema>;
export type Deed = Extract<FromPanel, { type: 'perform' }>['offer'];

/** A plan that waits for a yes. The yes names its `edition`, so it never covers terms that were not on the screen. */
export interface Review {
  view: ApprovalView;
  edition: number;
  /** Why the last change of options was not made. */
  error?: string;
}

export type ToPanel =
  | { type: 'show'; place: Place }
  | { type: 'trust'; trusted: boolean }
  | { type: 'workflow'; view: WorkflowView }
  | { type: 'delta'; delta: ViewDelta }
  | { type: 'unit'; detail: UnitDetail; log?: LogView }
  /** The attempts that are new or changed, and the history from the entry at index `from` on. */
  | { type: 'time'; attempts: AttemptSummary[]; from: number; history: HistoryEntry[] }
  | { type: 'review'; review?: Review }
  /** Why the page cannot be shown; without `text`, it can again. */
  | { type: 'trouble'; text?: string }
  | { type: 'gone' }
  /** Something that the user asked for went wrong. */
  | { type: 'failure'; text: string };
