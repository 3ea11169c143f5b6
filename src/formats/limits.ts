export const MAX_PLAN_BYTES = 64 * 1024 * 1024;

/** The parser keeps a whole file in memory, at many times its size. */
export const MAX_MARKDOWN_LINES = 200_000;

/** Levels of nesting in a file, or of tasks within tasks. A Baton plan needs five. */
export const MAX_DEPTH = 64;

/** How much text the aliases of a YAML file may stand for, in all. */
export const MAX_ALIAS_CHARACTERS = 16 * 1024 * 1024;

/** Dependencies in an import, once those of groups have passed to their members. */
export const MAX_DEPENDENCIES = 1_000_000;

/** Problems reported at once. Each may cost a search for a suggestion. */
export const MOST_PROBLEMS = 20;
