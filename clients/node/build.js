// Usage: node build.js [--sources]
// Writes the sources that hold SQL and then, unless that is all, compiles into dist. The SQL is in
// modules, since a bundler leaves other files behind.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const run = (...command) => execFileSync(command[0], command.slice(1),
  { encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'inherit'] });

mkdirSync('src/generated', { recursive: true });
for (const [name, sql] of [
  ['greeting', readFileSync('../greeting.sql', 'utf8')],
  ['portable', run('bash', '../../scripts/portable')],
]) {
  writeFileSync(`src/generated/${name}.ts`, `export const SQL: string = ${JSON.stringify(sql)};\n`);
}

if (process.argv[2] !== '--sources') {
  rmSync('dist', { recursive: true, force: true });
  for (const project of ['tsconfig.json', 'tsconfig.cjs.json']) {
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', project],
      { stdio: 'inherit' });
  }
  copyFileSync('../../LICENSE', 'dist/LICENSE');
  writeFileSync('dist/cjs/package.json', '{"type": "commonjs"}\n');
}
