import { HOSTS, isProgram } from '../agents/catalog';
import { conversationToContinue } from '../workflow/conversations';
import type { Route } from '../workflow/events';
import { isWriter } from '../workflow/plan';
import { isInlineOnly } from '../workflow/roles';
import { asksFor, dispatchedHost, type RunRequest } from '../workflow/run-request';
import { unitOf, type Workflow } from '../workflow/state';
import { uncoveredWriters } from './review';
import { profileOf, routeUnit, type RoutingFacts } from './routing';

export interface Estimate {
  /** One for each unit still to do, and one for the review if Baton will add it. */
  calls: number;
  /** The calls that may be billed as premium requests. */
  premiumCalls: number;
  /** Null when the profile of such a call has no multiplier. */
  premiumRequests: number | null;
  routes: Map<string, Route>;
  /** Set if Baton will add the review. */
  review?: { route?: Route };
}

/** What a request costs if every unit succeeds at once. */
export function estimate(workflow: Workflow, request: RunRequest, facts: RoutingFacts): Estimate {
  const open = [...workflow.units.values()].filter(
    ({ spec, resolution, next }) =>
      !resolution && next === 'new_attempt' && !isInlineOnly(spec) && asksFor(request, spec.unit),
  );
  const routes = new Map<string, Route>();
  const authors: string[] = [];
  // Writers go first, since a review is routed away from them.
  for (const { spec } of open.toSorted((a, b) => Number(isWriter(b.spec)) - Number(isWriter(a.spec)))) {
    const routing = routeUnit(spec, {
      ...facts,
      authors,
      requested: dispatchedHost(request, spec.unit),
      conversation: conversationToContinue(workflow, unitOf(workflow, spec.unit)),
    });
    if (!('route' in routing)) continue;
    routes.set(spec.unit, routing.route);
    if (isWriter(spec)) authors.push(routing.route.host);
  }
  const review =
    request.units === 'all' && uncoveredWriters(workflow).length > 0
      ? [routeUnit({ role: 'code_reviewer' }, { ...facts, authors })]
      : [];
  const multipliers = [
    ...routes.values(),
    ...review.flatMap((routing) => ('route' in routing ? routing.route : [])),
  ].flatMap(({ host, tier }) =>
    isProgram(host) && HOSTS[host].billsPremiumRequests
      ? (profileOf(facts.settings, tier)?.[`${host}_multiplier`] ?? NaN)
      : [],
  );
  const premium = multipliers.reduce((sum, each) => sum + each, 0);
  return {
    calls: open.length + review.length,
    premiumCalls: multipliers.length,
    premiumRequests: Number.isNaN(premium) ? null : premium,
    routes,
    review: review.map((routing) => ('route' in routing ? { route: routing.route } : {}))[0],
  };
}
