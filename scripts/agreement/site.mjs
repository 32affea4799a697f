// What both questionnaires share: a loopback server, a browser, and the way in which they answer.
import { createServer } from 'node:http';
import { createRequire } from 'node:module';

export const { chromium, expect } = createRequire(new URL('../node/', import.meta.url))('@playwright/test');

export const launch = () => chromium.launch({ executablePath: process.env.REFEREE_BROWSER, args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });

export async function serve(handler) {
  const server = createServer(handler);
  await new Promise(listening => server.listen(0, '127.0.0.1', listening));
  return `http://127.0.0.1:${server.address().port}`;
}

// Prints the answers, and serves on until standard input ends, so that Referee can be asked the same.
export function answer(base, pages) {
  console.log(JSON.stringify({ base, pages }));
  process.stdin.on('end', () => process.exit()).resume();
}
