// Replays a flow with @puppeteer/replay, and prints the address and the texts of a selector at its end.
import { readFileSync } from 'node:fs';
import { createRunner, parse, PuppeteerRunnerExtension } from '@puppeteer/replay';
import puppeteer from 'puppeteer-core';

const [flow, selector] = process.argv.slice(2);
const browser = await puppeteer.launch({ executablePath: process.env.REFEREE_BROWSER, headless: 'shell', args: ['--no-sandbox'], timeout: 120_000 });
try {
  const page = await browser.newPage();
  const runner = await createRunner(parse(JSON.parse(readFileSync(flow))), new PuppeteerRunnerExtension(browser, page, { timeout: 30_000 }));
  await runner.run();
  const texts = await page.$$eval(selector, elements => elements.map(element => element.innerText.replace(/\s+/g, ' ').trim()));
  console.log(JSON.stringify({ url: page.url(), texts }));
} finally {
  await browser.close();
}
