// Makes the npm packages and the Homebrew formula from what GoReleaser has put in dist/. It publishes nothing.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import process from 'node:process';

const read = (name) => JSON.parse(readFileSync(`dist/${name}.json`, 'utf8'));
const [{ version }, artifacts] = [read('metadata'), read('artifacts')];
const description = 'Drive Chrome from the shell';
const sha256 = (path) => createHash('sha256').update(readFileSync(path)).digest('hex');

// A package's command is the binary itself, so no Node starts before it and no install script has to run.
for (const { goos, goarch, path, name: program } of artifacts.filter(({ type }) => type === 'Binary')) {
  const [os, cpu] = [goos.replace('windows', 'win32'), goarch.replace('amd64', 'x64')];
  const [name, folder] = [`reins-${os}-${cpu}`, 'dist/package'];
  mkdirSync(`${folder}/bin`, { recursive: true });
  copyFileSync(path, `${folder}/bin/${program}`);
  copyFileSync('README.md', `${folder}/README.md`);
  const manifest = { name, version, description, os: [os], cpu: [cpu], bin: { reins: `bin/${program}` } };
  writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
  const tarball = String(execFileSync('npm', ['pack', '--silent', '--pack-destination', '..'], { cwd: folder }));
  appendFileSync('dist/checksums.txt', `${sha256(`dist/${tarball.trim()}`)}  ${tarball.trim()}\n`);
  rmSync(folder, { recursive: true });
}

const base = (process.env.RELEASE_URL || `file://${process.cwd()}/dist`).replace(/\/$/, '');
const archivesFor = (system) =>
  artifacts
    .filter(({ type, goos }) => type === 'Archive' && goos === system)
    .map(
      ({ goarch, name, path }) => `    on_${goarch === 'arm64' ? 'arm' : 'intel'} do
      url "${base}/${name}"
      sha256 "${sha256(path)}"
    end`,
    )
    .join('\n');

writeFileSync(
  'dist/reins.rb',
  `class Reins < Formula
  desc "${description}"
  version "${version}"

  on_macos do
${archivesFor('darwin')}
  end

  on_linux do
${archivesFor('linux')}
  end

  def install
    bin.install "reins"
    bash_completion.install "completions/reins.bash" => "reins"
    zsh_completion.install "completions/_reins"
    fish_completion.install "completions/reins.fish"
    doc.install "README.md", "docs"
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/reins --version")
  end
end
`,
);
