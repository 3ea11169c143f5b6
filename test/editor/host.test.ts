import { describeInHost } from '../support/editor-host';
import { Project } from '../support/project';

async function agent({ unit, work, gate }) {
  console.error(`Reading the brief of ${unit}`);
  if (unit === 'slow') await gate('slow');
  if (unit === 'cause')
    return { findings: [{ kind: 'defect', path: 'README.md', line: 1, text: 'It says too little' }] };
  work();
}

describeInHost('The extension, through the API of a real extension host', () => {
  const project = new Project({ agent });
  // VSCODE_CLI keeps the editor from replacing PATH with that of a login shell.
  return { workspace: project.repo, env: { ...project.env, VSCODE_CLI: '1', TEST_AGENT: project.agentFlags[1] } };
});
