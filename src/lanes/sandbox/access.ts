/** What a proof, check or setup may reach. */
export interface CommandAccess {
  for: 'command';
  network: boolean;
  /** Folders outside the lane in which its writes are real. */
  writable?: readonly string[];
  /** It runs beside other commands in its lane, so what it writes to mounted folders is kept apart from theirs. */
  alongside?: boolean;
}

/** An agent is only kept from the real folder. Its host confines the rest. */
export type Access = CommandAccess | { for: 'agent' };
