import { DEFAULT_HOST, HOSTS, isProgram, labelOf, type AgentProgram, type HostName } from '../agents/catalog';
import type { Route } from '../workflow/events';
import type { Budget, UnitSpec } from '../workflow/plan';
import type { Reason } from '../workflow/reasons';
import { roleOf, type Tier } from '../workflow/roles';
import type { UnitState } from '../workflow/state';
import { budgetSize } from './budget';
import type { Profile, Settings } from './settings';

/** What is known of a host just now. */
export interface HostCondition {
  models: string[];
  /** The models and efforts that it has rejected in this workflow. */
  rejected?: Pick<Route, 'model' | 'effort'>[];
  /** Why it cannot be used: missing, signed out or limited. */
  problem?: string;
}

export interface RoutingFacts {
  settings: Settings;
  budget?: Budget;
  /** The hosts that the user lets see the code, and whether they picked one by name. */
  allowed: { hosts: HostName[]; named: boolean };
  condition(host: HostName): HostCondition;
  /** The host that the user dispatched this unit to. It need not be one of those. */
  requested?: HostName;
  /** The hosts that wrote what a reviewer is to read. */
  authors?: string[];
  /** The conversation that the unit can continue. */
  conversation?: UnitState['conversation'];
}

type Routable = Pick<UnitSpec, 'role' | 'tier' | 'tier_reason' | 'agent' | 'origin'>;

export type Routing = { route: Route } | { reason: Reason };

export function routeUnit(unit: Routable, facts: RoutingFacts): Routing {
  const { first, why: whyHost, fixed } = preferredHost(unit, facts);
  if (first !== facts.requested && !facts.allowed.hosts.includes(first))
    return { reason: { kind: 'host_not_approved', host: first } };
  const candidates = fixed ? [first] : [...new Set([first, ...facts.allowed.hosts])];
  const host = candidates.find((candidate) => facts.condition(candidate).problem === undefined);
  if (!host) {
    const problems = candidates.map((each) => facts.condition(each).problem).join(' ');
    return { reason: { kind: 'hosts_unusable', hosts: candidates, problems } };
  }

  const { tier, why: whyTier } = tierOf(unit, facts.budget);
  const { why: whyModel, ...model } = acceptedModel(host, tier, facts);
  const whyRole = unit.origin ? `Added by the hand-off ${unit.origin.rule}.` : `The plan gives it to the ${unit.role}.`;
  const route: Route = {
    host,
    tier,
    ...model,
    why: [whyRole, ...(host === first ? [whyHost] : []), whyTier, whyModel],
  };
  if (host !== first) route.replaces = { host: first, problem: facts.condition(first).problem ?? '' };
  if (facts.conversation?.host === host) {
    route.continues = { id: facts.conversation.id, usage: facts.conversation.usage };
    route.why.push('It continues the earlier conversation.');
  }
  return { route };
}

function preferredHost(unit: Routable, { allowed, requested, settings, conversation, authors = [] }: RoutingFacts) {
  const choose = (first: HostName, because: string, fixed = false) => ({
    first,
    fixed,
    why: `${labelOf(first)}, ${because}.`,
  });
  const role = roleOf(unit);
  const [anyHost = DEFAULT_HOST] = allowed.hosts;
  const ifAllowed = (host: HostName | undefined) => allowed.hosts.find((each) => each === host);

  if (requested) return choose(requested, 'because you dispatched the unit to it', true);
  if (allowed.named) return choose(anyHost, HOSTS[anyHost].chosenBecause ?? 'because you chose it for this run', true);
  if (unit.agent) return choose(unit.agent, 'because the plan names it', true);
  const continuing = ifAllowed(conversation?.host);
  if (continuing) return choose(continuing, 'because it has done the work so far');
  const mapped = ifAllowed(settings.roles[role]);
  if (mapped) return choose(mapped, `because config.json gives it the role ${role}`);
  if (role === 'code_reviewer' && authors.length > 0 && allowed.hosts.length > 1) {
    const written = (host: string) => authors.filter((author) => author === host).length;
    const [least = anyHost] = allowed.hosts.toSorted((a, b) => written(a) - written(b));
    return choose(
      least,
      written(least) === 0 ? 'because it did not write this work' : 'because it wrote least of this work',
    );
  }
  const usual = ifAllowed(settings.default_host);
  return usual ? choose(usual, 'your default host') : choose(anyHost, 'the first approved host');
}

export function tierOf(unit: Routable, budget: Budget | undefined): { tier: Tier; why: string } {
  const choose = (tier: Tier, because: string) => ({ tier, why: `Tier ${tier}, ${because}` });
  if (unit.tier) return choose(unit.tier, `by the plan${unit.tier_reason ? `: ${unit.tier_reason}` : '.'}`);
  if (budgetSize(budget) === 'small') return choose('light', 'because the budget is small.');
  if (unit.role === 'tech-writer' || unit.role === 'documenter') return choose('light', 'as usual for documentation.');
  const role = roleOf(unit);
  const reasons = role === 'technical_analyst' || role === 'code_reviewer';
  return reasons ? choose('deep', 'as usual for analysis and review.') : choose('standard', 'as usual for this role.');
}

const TIER_ALIAS = { deep: 'opus', standard: 'sonnet', light: 'haiku' } as const;

export function profileOf(settings: Settings, tier: Tier): Profile | undefined {
  return settings.profiles[tier] ?? settings.profiles[TIER_ALIAS[tier]];
}

/** The models that a profile names for a host, the preferred one first. */
export function profileModels(profile: Profile | undefined, host: AgentProgram): string[] {
  return [profile?.[`${host}_model`], profile?.default_model].filter((model) => model !== undefined);
}

/** An editor's menus show `GPT-5.4 (vendor)` for the model `gpt-5.4`. */
const modelKey = (name: string) =>
  name
    .toLowerCase()
    .replace(/\s*\(\w+\)$/, '')
    .replace(/\s+/g, '-');

/** A name with no space in it is an id already, and its capitals may matter. */
const modelId = (name: string) => (/\s/.test(name) ? modelKey(name) : name);

function acceptedModel(host: HostName, tier: Tier, facts: RoutingFacts): ReturnType<typeof modelFor> {
  const wanted = modelFor(host, tier, facts);
  const { rejected = [] } = facts.condition(host);
  if (!rejected.some(({ model, effort }) => model === wanted.model && effort === wanted.effort)) return wanted;
  return { why: `${labelOf(host)}'s own model and effort, since it rejected those of the ${tier} profile.` };
}

function modelFor(host: HostName, tier: Tier, facts: RoutingFacts): Pick<Route, 'model' | 'effort'> & { why: string } {
  if (!isProgram(host)) return { why: 'It picks its own model.' };
  const inherit = (because: string) => ({ why: `${labelOf(host)}'s own model and effort, since ${because}.` });
  const profile = profileOf(facts.settings, tier);
  if (!profile) return inherit(`config.json has no ${tier} profile`);
  const wanted = profileModels(profile, host);
  if (wanted.length === 0)
    return { effort: profile.effort, why: `${labelOf(host)}'s own model, since the ${tier} profile names none.` };
  const offered = facts.condition(host).models;
  // A host that lists no models is asked for the model, and may reject it.
  const [model] =
    offered.length === 0
      ? wanted.map(modelId)
      : wanted.flatMap((name) => offered.filter((each) => modelKey(each) === modelKey(name)));
  if (!model) return inherit(`it does not offer ${wanted.join(' or ')}`);
  return { model, effort: profile.effort, why: `Model ${model}, from the ${tier} profile.` };
}
