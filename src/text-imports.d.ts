// Prompts are Markdown files, which the bundler inlines as strings.
declare module '*.md' {
  const text: string;
  export default text;
}
