// For windows that are there only to show Baton: `npm start`, F5 and the tests. An editor has no option that opens a
// view, so this small extension runs the commands that OPENING_COMMANDS lists.
// oxlint-disable-next-line no-restricted-imports
const vscode = require('vscode');

exports.activate = async () => {
  for (const command of process.env.OPENING_COMMANDS?.split(' ') ?? []) await vscode.commands.executeCommand(command);
};
