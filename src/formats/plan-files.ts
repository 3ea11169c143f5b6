/** Where plan files of every supported format usually lie in a workspace. */
export const PLAN_FILE_GLOBS: string[] = [
  '**/*.baton.{json,jsonc,yaml,yml}',
  '**/{plans,exec-plans,execplans}/*.md',
  '**/*.plan.md',
  '**/plan-*.prompt.md',
  '**/{TODO,PLAN,todo,tasks}.md',
  '**/prd.json',
  '**/tasks/tasks.json',
  '**/.taskmaster/tasks/tasks.json',
  '**/.beads/issues.jsonl',
  '**/.vibeflow/WORKFLOW_STATE.json',
];
