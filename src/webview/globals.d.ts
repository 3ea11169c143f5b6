declare module '*.css';

/** VS Code gives this to a webview's script. It may be called once. */
declare function acquireVsCodeApi<State>(): {
  postMessage(message: unknown): void;
  getState(): State | undefined;
  setState(state: State): void;
};
