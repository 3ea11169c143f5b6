import { isDocumentationScope, kindOfFile } from '../../workflow/file-kinds';
import { isWriter } from '../../workflow/plan';
import { PASS, inconclusive, type Gate } from './gate';

const INSTALLED = /(^|\/)(node_modules|site-packages|vendor)\/[^.].*(?<!\.pyc)$/;

/** Is the patch a change of the kind that its scope is for, rather than a way around the proof? */
export const isRealChange: Gate = async (candidate) => {
  const { spec, attempt } = candidate;
  if (!spec.proof?.positive || !isWriter(spec) || candidate.patch.length === 0) return PASS;

  // In place nothing is undone, so the proof saw these edits.
  const edited = attempt.capture?.ignored?.files.filter((path) => INSTALLED.test(path)) ?? [];
  if (attempt.place.kind === 'in_place' && spec.setup === undefined && edited.length > 0)
    return inconclusive({ kind: 'dependencies_edited', paths: edited });

  const { changes, silencesTests, weakenedTests } = await candidate.analysis();
  const isForCode = spec.scope.some((entry) => kindOfFile(entry) === 'code');
  switch (changes) {
    case 'code':
      return PASS;
    case 'tests':
      if (silencesTests) return inconclusive({ kind: 'only_tests_silenced', paths: weakenedTests });
      return isForCode ? inconclusive({ kind: 'only_tests_changed' }) : PASS;
    case 'manifests':
      // An upgrade may well need no change to the code.
      return isForCode && !spec.proof.preserves ? inconclusive({ kind: 'only_tests_changed' }) : PASS;
    case 'documentation':
      return isDocumentationScope(spec.scope) ? PASS : inconclusive({ kind: 'only_documentation_changed' });
    case 'comments':
      return inconclusive({ kind: 'only_comments_changed' });
  }
};
