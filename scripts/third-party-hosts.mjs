#!/usr/bin/env node
// Derives referee/gate/hosts.txt from the npm package third-party-web. Run it with: node scripts/third-party-hosts.mjs
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const PACKAGE = 'third-party-web@0.30.0';

// A listed host gets its failures rejected, so whatever may serve a site's own code, images or data stays off the list.
const OWN_CATEGORIES = new Set(['cdn', 'hosting', 'content', 'other']);
const OWN_DOMAINS = `
  algolia.io algolia.net algolianet.com auth0.com cachefly.net cdn-net.com cdn77.org cloudfront.net contentful.com
  dropboxusercontent.com fastly.net firebasestorage.googleapis.com firestore.googleapis.com footprint.net gccdn.net
  github.com github.io githubusercontent.com godaddy.com googleapis.com hiberniacdn.com hwcdn.net imgix.net insnw.net
  kxcdn.com lh3.googleusercontent.com miisolutions.net mobify.com mobify.net moovweb.net netdna-cdn.com netdna-ssl.com
  netlify.com netlifyusercontent.com rawgit.com resrc.it squixa.net storage.googleapis.com turbobytes.net
  warpcache.net wsimg.com force.com hostingprod.com ibmcloud.com`.trim().split(/\s+/);
// Font services and embedded widgets that the package files under those categories.
const KEPT_DOMAINS = `
  calendly.com edgefonts.net embed.ly embedly.com fontawesome.com fontdeck.com fonts.com fonts.googleapis.com
  fonts.gstatic.com fonts.net fortawesome.com giphy.com myfonts.net readspeaker.com snapwidget.com sndcdn.com
  soundcloud.com spotify.com typekit.com typekit.net typography.com webink.com webtype.com`.trim().split(/\s+/);

function isThirdParty(host, category) {
  const domain = host.replace(/^\*\./, '');
  return KEPT_DOMAINS.includes(domain) || !(OWN_CATEGORIES.has(category) || OWN_DOMAINS.includes(domain));
}

const gate = fileURLToPath(new URL('../referee/gate', import.meta.url));
const work = mkdtempSync(path.join(tmpdir(), 'third-party-web-'));
try {
  const archive = execFileSync('npm', ['pack', '--silent', PACKAGE], { cwd: work, encoding: 'utf8' }).trim();
  execFileSync('tar', ['xzf', archive], { cwd: work });
  const entities = JSON.parse(readFileSync(path.join(work, 'package/dist/entities-nostats.json'), 'utf8'));
  const hosts = new Set(entities.flatMap(({ domains, category }) =>
    domains.map(host => host.toLowerCase()).filter(host => isThirdParty(host, category))));
  const heading = `# Derived from ${PACKAGE} (see hosts.LICENSE) by scripts/third-party-hosts.mjs. Do not edit.`;
  writeFileSync(path.join(gate, 'hosts.txt'), [heading, ...[...hosts].sort(), ''].join('\n'));
  copyFileSync(path.join(work, 'package/LICENSE'), path.join(gate, 'hosts.LICENSE'));
  console.log(`${hosts.size} hosts`);
} finally {
  rmSync(work, { recursive: true });
}
