const node = (id, status, dependencies) => ({
  id,
  title: `Do ${id}`,
  role: 'implementer',
  status,
  dependencies,
  launch: { state: status === 'done' ? 'terminal' : 'unclaimed', reconciliation: null },
  write_scopes: [`src/${id}`],
  acceptance: ['It works'],
  spec: { objective: `Make ${id}` },
  assessment: { dimensions: { change_surface: 1 }, ambiguity_factors: {} },
  lineage: { parent_id: null },
  evidence: 'The test passes',
  evidence_positive_proof_command: 'make test',
  evidence_negative_proof_command: 'false',
  proof: status === 'done' ? { positive_exit_code: 0, negative_exit_code: 1 } : null,
});

/** An Agent Coordinator workflow whose first unit, `lend`, has this status, and `give-back` follows it. */
export function coordinatorDocument(repo, status) {
  return JSON.stringify({
    schema_version: 8,
    workflow_id: 'wf-1',
    task: 'Lend books',
    repository: { path: repo },
    status: 'running',
    revision: status === 'done' ? 2 : 1,
    created_at: '2026-01-01T00:00:00Z',
    updated_at: '2026-01-02T00:00:00Z',
    conventions: {
      max_parallel: 4,
      reserve: 1,
      node_complexity_split_threshold: 6,
      dimension_complexity_split_threshold: 3,
      node_ambiguity_refine_threshold: 4,
      factor_ambiguity_refine_threshold: 2,
    },
    nodes: { lend: node('lend', status, []), 'give-back': node('give-back', 'pending', ['lend']) },
    requirements: {},
  });
}
