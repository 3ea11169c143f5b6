// Prompts are Markdown files, which the bundler inlines as strings.
declare module '*.md' {
  const text: string;
  export default text;
}

// These scripts run inside a project's own tools, so they too are carried as text and written out where needed.
declare module '*.inline.cjs' {
  const text: string;
  export default text;
}
