/** Where plan files of every supported format usually lie in a workspace. */
export const PLAN_FILE_GLOBS: string[] = [
  '**/*.baton.{json,jsonc,yaml,yml}',
  '**/specs/*/tasks.md',
  '**/.kiro/specs/*/tasks.md',
  '**/tasks/tasks.json',
  '**/.taskmaster/tasks/tasks.json',
  '**/.beads/issues.jsonl',
  '**/.vibeflow/WORKFLOW_STATE.json',
];
