import * as vscode from 'vscode';
import { count } from '../../workflow/words';
import { Owner, Throttle } from '../lifetime';
import type { Workflows } from '../model/workflows';
import type { Target } from '../panel/panel-host';
import { rootRows } from './root-rows';
import { treeItem, type Row } from './row';

// VS Code shows a change at once, then waits for 200 ms of quiet: a faster stream of changes would freeze the tree.
const REFRESH_REST_MS = 250;

/** A row that VS Code has been given. It is what a command gets from the tree's menus. */
export class TreeNode {
  readonly id: string;
  /** Only how it first appears: after that, folding is up to the user. */
  readonly expanded: boolean;
  /** Absent until VS Code asks for them. */
  children?: TreeNode[];

  constructor(
    public row: Row,
    readonly parent?: TreeNode,
  ) {
    this.id = parent ? `${parent.id}/${encodeURIComponent(row.key)}` : '';
    this.expanded = row.expanded ?? false;
  }
}

/** The Workflows view. It derives again only the rows that have been shown, and redraws only those that differ. */
export class WorkflowTree extends Owner implements vscode.TreeDataProvider<TreeNode> {
  private readonly root = new TreeNode({ key: '', label: '', children: () => rootRows(this.workflows) });
  private readonly redraws = this.own(new vscode.EventEmitter<TreeNode[] | undefined>());
  private readonly refreshes = this.own(new Throttle(REFRESH_REST_MS, () => this.refresh()));
  readonly onDidChangeTreeData = this.redraws.event;
  readonly view = this.own(
    vscode.window.createTreeView('baton.workflows', { treeDataProvider: this, manageCheckboxStateManually: true }),
  );

  constructor(private readonly workflows: Workflows) {
    super();
    void workflows.loaded.then(() => {
      this.own(workflows.onDidChange(() => this.refreshes.ask()));
      this.own(this.view.onDidChangeVisibility(() => this.refreshes.ask()));
      this.refreshes.ask();
    });
  }

  get selected(): Target | undefined {
    return this.view.selection[0]?.row.target;
  }

  getTreeItem({ row, id, expanded }: TreeNode): vscode.TreeItem {
    return treeItem(row, id, expanded);
  }

  getParent({ parent }: TreeNode): TreeNode | undefined {
    return parent === this.root ? undefined : parent;
  }

  async getChildren(node = this.root): Promise<TreeNode[]> {
    await this.workflows.loaded;
    const rows = node.children ? [] : ((await node.row.children?.()) ?? []);
    return (node.children ??= rows.map((row) => new TreeNode(row, node)));
  }

  /** Selects the row of a unit, or opens that of a workflow. It leaves the focus where it is, and a hidden view hidden. */
  async reveal(target: Target): Promise<void> {
    if (!this.view.visible) return;
    await this.refresh();
    const isIt = ({ row }: TreeNode) => !row.opens && row.target?.id === target.id && row.target.unit === target.unit;
    for (let node: TreeNode | undefined = this.root; node;) {
      const children: TreeNode[] = await this.getChildren(node);
      const found = children.find(isIt);
      if (found) return this.view.reveal(found, { expand: target.unit === undefined });
      node = children.find(({ row }) => row.holds?.(target));
    }
  }

  private async refresh(): Promise<void> {
    const needs = (await this.workflows.needs()).length;
    if (needs !== (this.view.badge?.value ?? 0))
      this.view.badge = { value: needs, tooltip: count(needs, 'thing needs you', 'things need you') };
    if (!this.view.visible) return;

    const onlyElsewhere = this.workflows.here().length === 0 && this.workflows.all().length > 0;
    const message = onlyElsewhere ? 'This folder has no workflow yet. Plan a task, or add a plan.' : '';
    // Setting it counts as a change, which would hold the rows back for 200 ms.
    if (message !== (this.view.message ?? '')) this.view.message = message;
    const changed: TreeNode[] = [];
    await reconcile(this.root, changed);
    if (changed.length > 0) this.redraws.fire(changed.includes(this.root) ? undefined : changed);
  }
}

async function reconcile(node: TreeNode, changed: TreeNode[]): Promise<void> {
  if (!node.children) return;
  const rows = (await node.row.children?.()) ?? [];
  const before = node.children;
  const known = new Map(before.map((child) => [child.row.key, child]));
  const children = rows.map((row) => {
    const child = known.get(row.key) ?? new TreeNode(row, node);
    if (child.row !== row && drawn(child.row) !== drawn(row)) changed.push(child);
    child.row = row;
    return child;
  });
  node.children = children;
  if (children.length !== before.length || children.some((child, index) => child !== before[index])) changed.push(node);
  for (const child of children) if (child.children) await reconcile(child, changed);
}

const drawn = (row: Row) => JSON.stringify({ ...row, children: row.children !== undefined, expanded: undefined });
