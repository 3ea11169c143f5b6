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
  const addsReview = request.units === 'all' && uncoveredWriters(workflow).length > 0;
  const review = addsReview ? reviewOf({ ...facts, authors }) : undefined;
  const allRoutes = [...routes.values(), ...(review?.route ? [review.route] : [])];
  return { calls: open.length + (review ? 1 : 0), ...premiumCostOf(allRoutes, facts), routes, review };
}

function reviewOf(facts: RoutingFacts): Estimate['review'] {
  const routing = routeUnit({ role: 'code_reviewer' }, facts);
  return 'route' in routing ? { route: routing.route } : {};
}

function premiumCostOf(routes: Route[], { settings }: RoutingFacts) {
  const multipliers = routes.flatMap(({ host, tier }) =>
    isProgram(host) && HOSTS[host].billsPremiumRequests ? [profileOf(settings, tier)?.[`${host}_multiplier`]] : [],
  );
  const areAllKnown = multipliers.every((each) => each !== undefined);
  return {
    premiumCalls: multipliers.length,
    premiumRequests: areAllKnown ? multipliers.reduce((sum, each) => sum + each, 0) : null,
  };
}
