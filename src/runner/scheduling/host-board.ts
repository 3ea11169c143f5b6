import { inspectHost, type HostReport } from '../../agents/inspect';
import { HOST_LABELS, type HostCondition, type RoutingFacts } from '../../playbook/routing';
import type { Settings } from '../../playbook/settings';
import type { AgentChoice } from '../../workflow/events';
import type { AgentProgram, ProcessHost } from '../../workflow/roles';
import type { Workflow } from '../../workflow/state';

/** What is known of the agent programs. Each is asked once. */
export class HostBoard {
  private readonly reports = new Map<ProcessHost, HostReport>();

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly settings: () => Settings,
  ) {}

  async inspect(hosts: readonly ProcessHost[]): Promise<HostReport[]> {
    const programs = hosts.filter((host): host is AgentProgram => host !== 'command');
    return Promise.all(
      programs.map(async (host) => {
        const report =
          this.reports.get(host) ??
          (await inspectHost(host, { configuredPath: this.settings().programs[host], env: this.env }));
        this.reports.set(host, report);
        return report;
      }),
    );
  }

  report(host: ProcessHost): HostReport | undefined {
    return this.reports.get(host);
  }

  /** For routing among hosts that have been inspected. */
  facts(workflow: Workflow, allowed: AgentChoice, pauses = workflow.pausedHosts): RoutingFacts {
    const condition = (host: ProcessHost): HostCondition => {
      const { models = [], problem } = this.reports.get(host) ?? {};
      const pause = pauses.get(host);
      return { models, problem: problem ?? (pause && `${HOST_LABELS[host]} is paused: ${pause.reason}`) };
    };
    return { settings: this.settings(), budget: workflow.plan.budget, allowed, condition };
  }
}
