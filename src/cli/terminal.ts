import { createInterface } from 'node:readline/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { AGENT_PROGRAMS, type AgentProgram } from '../agents/catalog';
import { keyboard } from '../process/keyboard';
import { createEngine, type Engine } from '../runner/engine';
import { Refusal } from '../workflow/errors';
import { terminalApprover } from './approval';
import { EXIT, answer, tell } from './output';

export interface AgentFlags {
  agent?: AgentProgram;
  agentCommand?: string;
}

/** What a command has to work with: the engine, and the user at the other end. */
export class Terminal {
  readonly engine: Engine;
  private readonly interrupt = new AbortController();

  constructor(
    readonly json: boolean,
    yes: boolean,
  ) {
    const approver = terminalApprover(yes, (question) => this.confirm(question));
    const { signal } = this.interrupt;
    this.engine = createEngine({
      env: process.env,
      dist: __dirname,
      approver,
      signal,
      notify: tell,
      hostReports: new Map(),
    });
  }

  /** Makes Ctrl-C and SIGTERM a Stop, for a command that starts agents or proofs. */
  stopOnSignal(): void {
    // The listener stays: log-update ends the process on a signal for which nobody else listens.
    const stop = () =>
      this.interrupt.signal.aborted ? tell('Still stopping…') : this.interrupt.abort(new Refusal('It was stopped.'));
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, stop);
  }

  /** Prints a command's one answer, as JSON or in words. */
  answer<Value>(value: Value, inWords: (value: Value) => string, succeeded = true): void {
    answer(value, inWords, this.json);
    process.exitCode = succeeded ? EXIT.done : EXIT.stoppedShort;
  }

  /** Undefined when there is no terminal to ask on. */
  async confirm(question: string): Promise<boolean | undefined> {
    const input = keyboard();
    if (!input) return undefined;
    const reader = createInterface({ input, output: process.stderr });
    try {
      // Ctrl-C and Ctrl-D reject the question.
      return /^y(es)?$/i.test((await reader.question(`${question} [y/N] `).catch(() => '')).trim());
    } finally {
      reader.close();
    }
  }
}

/** Adapts a handler to commander, which passes the arguments, then the options, then the command. */
export function handle<Given extends unknown[]>(
  handler: (terminal: Terminal, ...given: Given) => void | Promise<void>,
) {
  return function (this: Command, ...given: unknown[]) {
    const { json, yes } = this.optsWithGlobals();
    return handler(new Terminal(json === true, yes === true), ...(given as Given));
  };
}

export function withAgentFlags(command: Command): Command {
  return command
    .addOption(new Option('--agent <host>', 'use only this agent program').choices(AGENT_PROGRAMS))
    .option('--agent-command <command>', 'use a shell command as the agent: brief on stdin, final message on stdout');
}

export const agentInput = ({ agent, agentCommand }: AgentFlags) => ({ agent, agent_command: agentCommand });

/** `80000`, `80,000` and `80k` are the same amount. */
export function amountIn(typed: string): number | undefined {
  const [, digits, thousands] = /^((?:\d+|\d{1,3}(?:[,_]\d{3})+)(?:\.\d+)?)(k?)$/i.exec(typed) ?? [];
  return digits === undefined ? undefined : Number(digits.replace(/[,_]/g, '')) * (thousands ? 1000 : 1);
}

export function wholeNumber(typed: string): number {
  if (!/^\d+$/.test(typed)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(typed);
}
