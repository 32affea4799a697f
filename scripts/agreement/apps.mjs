// Serves real applications from npm. A page is named as PACKAGE@VERSION/PAGE.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { extname, join, normalize } from 'node:path';
import { serve } from './site.mjs';

const TYPES = { '.html': 'text/html; charset=utf-8', '.css': 'text/css', '.js': 'text/javascript', '.mjs': 'text/javascript', '.svg': 'image/svg+xml' };
const root = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'referee', 'apps');

export function install(spec) {
  if (existsSync(join(root, spec))) return;
  mkdirSync(join(root, spec, '..'), { recursive: true });
  const work = mkdtempSync(join(root, '.unpack'));
  const archive = execFileSync('npm', ['pack', '--silent', '--ignore-scripts', spec], { cwd: work, encoding: 'utf8' }).trim();
  execFileSync('tar', ['-xzf', archive, '--strip-components=1'], { cwd: work });
  renameSync(work, join(root, spec));
}

// `script` is added to each page.
export const serveApps = (script = '') => serve((request, response) => {
  const file = join(root, normalize(decodeURIComponent(new URL(request.url, 'http://site').pathname)));
  try {
    const content = readFileSync(file);
    response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' });
    response.end(extname(file) === '.html' ? `${content}<script>${script}</script>` : content);
  } catch {
    response.writeHead(404).end();
  }
});
