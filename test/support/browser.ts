import { chromium } from 'playwright-core';
import { findBrowser } from '../../scripts/editor/find-browser.mjs';

/** A headless browser that can reach only 127.0.0.1. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: findBrowser(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}
