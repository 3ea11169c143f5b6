import { isProgram, labelOf, type AgentChoice, type HostName } from '../../agents/catalog';
import { inspectHost, type HostReport } from '../../agents/inspect';
import type { LanguageModel } from '../../agents/run';
import type { HostCondition, RoutingFacts } from '../../playbook/routing';
import type { Settings } from '../../playbook/settings';
import { pauseText } from '../../view/labels';
import type { Workflow } from '../../workflow/state';
import type { Engine } from '../engine';

/** What is known of the hosts. Each is asked once. */
export class HostBoard {
  private readonly reports: Map<HostName, HostReport>;
  private readonly languageModel?: LanguageModel;

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly settings: () => Settings,
    { hostReports, languageModel }: Pick<Engine, 'hostReports' | 'languageModel'> = {},
  ) {
    this.reports = hostReports ?? new Map<HostName, HostReport>();
    this.languageModel = languageModel;
  }

  async inspect(hosts: readonly HostName[]): Promise<HostReport[]> {
    return Promise.all(
      hosts.map(async (host) => {
        const { env, languageModel } = this;
        const configuredPath = isProgram(host) ? this.settings().programs[host] : undefined;
        const report = this.reports.get(host) ?? (await inspectHost(host, { configuredPath, env, languageModel }));
        this.reports.set(host, report);
        return report;
      }),
    );
  }

  /** Those of these hosts that can be used, and why the others cannot. */
  async usableOf(hosts: readonly HostName[]): Promise<{ usable: HostName[]; problems: string[] }> {
    const reports = await this.inspect(hosts);
    return {
      usable: reports.filter(({ problem }) => problem === undefined).map(({ host }) => host),
      problems: reports.flatMap(({ problem }) => problem ?? []),
    };
  }

  /** Has the hosts that could not be used asked again. */
  forgetProblems(): void {
    for (const [host, { problem }] of this.reports) if (problem !== undefined) this.reports.delete(host);
  }

  report(host: HostName): HostReport | undefined {
    return this.reports.get(host);
  }

  /** For routing among hosts that have been inspected. */
  facts(workflow: Workflow, allowed: AgentChoice, pauses = workflow.pausedHosts): RoutingFacts {
    const condition = (host: HostName): HostCondition => {
      const { models = [], problem } = this.reports.get(host) ?? {};
      const pause = pauses.get(host);
      const rejected = workflow.rejectedModels.filter((rejection) => rejection.host === host);
      return {
        models,
        rejected,
        problem: problem ?? (pause && `${pauseText(labelOf(host), pause.until)}: ${pause.reason}`),
      };
    };
    return { settings: this.settings(), budget: workflow.plan.budget, allowed, condition };
  }
}
