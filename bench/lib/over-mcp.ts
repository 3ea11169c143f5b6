import assert from 'node:assert/strict';
import { connect } from '../../test/mcp/client';
import { timed } from './measure';

/** Gives `work` a client of the project's MCP server. The server's start is not part of any time. */
export async function overMcp(project, work) {
  const server = await connect(project);
  try {
    return await work(server);
  } finally {
    await server.client.close();
  }
}

/** Does the next unit as a calling agent would. Only Baton's part is timed, and the unit must land. */
export async function timeClaimAndFinish(server, id, edit) {
  const claiming = await timed(() => server.text('claim', { id }));
  edit();
  const finishing = await timed(async () => {
    const { unit, problem } = await server.call('finish', { id });
    assert.equal(unit.status, 'done', problem);
  });
  return claiming + finishing;
}
